#include "probe/adapters.h"

#include "base/lists.h"
#include "probe/mac.h"
#include "probe/nvidia.h"
#include "probe/nvml.h"
#include "probe/wddm_adapters.h"

namespace gpuready {

void probe_adapters(const Files& files, Os os, Hardware& hardware) {
  if (files.is_live() && (os == Os::windows || os == Os::wsl))
    append(hardware.adapters, probe_wddm_adapters(system_wddm()));
  probe_nvidia(files, os, hardware);
  if (os == Os::macos && mac_calls() != nullptr) {
    if (auto gpu = probe_apple_gpu(*mac_calls())) hardware.adapters.push_back(std::move(*gpu));
  }
}

void probe_adapter_use(Os os, const Hardware& hardware, MemoryUse& use) {
  if (hardware.has_adapter_from(nvml_source)) append(use.adapters, probe_nvml_use(os));
  if (os == Os::macos && mac_calls() != nullptr) {
    if (auto apple = probe_apple_use(*mac_calls())) use.adapters.push_back(std::move(*apple));
  }
}

}  // namespace gpuready
