#include "probe/adapters.h"

#include "base/lists.h"
#include "probe/mac.h"
#include "probe/nvidia.h"
#include "probe/nvml.h"
#include "probe/vendor_tools.h"
#include "probe/wddm_adapters.h"
#include "probe/wddm_devices.h"
#include "probe/wddm_memory.h"

namespace gpuready {
namespace {

// A server's or a virtual machine's display adapter is no GPU.
bool shows_a_gpu(const Hardware& hardware) {
  const auto is_gpu_device = [](const PciDevice& device) { return device.vendor && vendor_of(*device.vendor); };
  const auto is_gpu_node = [](const KfdNode& node) { return node.is_gpu(); };
  return !hardware.adapters.empty() || find_first(hardware.pci, is_gpu_device) != nullptr ||
         find_first(hardware.kfd_nodes, is_gpu_node) != nullptr;
}

}  // namespace

void probe_adapters(const Files& files, Os os, Hardware& hardware) {
  if (files.is_live() && (os == Os::windows || os == Os::wsl))
    append(hardware.adapters, probe_wddm_adapters(system_wddm()));
  probe_nvidia(files, os, hardware);
  if (os == Os::macos && mac_calls() != nullptr) {
    if (auto gpu = probe_apple_gpu(*mac_calls())) hardware.adapters.push_back(std::move(*gpu));
  }
  if (!shows_a_gpu(hardware)) hardware.adapters = ask_vendor_tools(files, os);
}

void probe_adapter_use(Os os, const Hardware& hardware, MemoryUse& use) {
  if (hardware.has_adapter_from(nvml_source)) append(use.adapters, probe_nvml_use(os));
  if (hardware.has_adapter_from(wddm_source)) append(use.adapters, probe_wddm_use(system_wddm(), hardware.adapters));
  if (os == Os::macos && mac_calls() != nullptr) {
    if (auto apple = probe_apple_use(*mac_calls())) use.adapters.push_back(std::move(*apple));
  }
}

}  // namespace gpuready
