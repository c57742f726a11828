#include "probe/nvml.h"

#include "base/format.h"
#include "base/lists.h"
#include "host/library.h"
#include "host/process.h"
#include "probe/attributes.h"
#include "probe/gpu_processes.h"
#include "probe/nvml_api.h"

namespace gpuready {
namespace {

using nvml::Device;
using nvml::Functions;

constexpr unsigned most_devices = 256;
constexpr unsigned most_processes = 1 << 16;

template <class Function, class... Arguments>
NvmlStatus call(Function* function, Arguments... arguments) {
  return function != nullptr ? function(arguments...) : NvmlStatus::function_not_found;
}

template <class Value, class Function, class... Arguments>
std::optional<Value> ask(Function* function, Arguments... arguments) {
  Value value{};
  return call(function, arguments..., &value) == NvmlStatus::ok ? std::optional(value) : std::nullopt;
}

template <class Function, class... Arguments>
std::optional<std::string> ask_text(Function* function, Arguments... arguments) {
  std::array<char, nvml::longest_text + 1> text{};
  if (call(function, arguments..., text.data(), nvml::longest_text) != NvmlStatus::ok || text[0] == '\0') return {};
  return printable(text.data());
}

std::optional<Library> load_library(Os os) {
  if (os == Os::windows) {
    if (auto library = Library::load("nvml.dll")) return library;
    const auto programs = get_variable("ProgramW6432");
    return programs ? Library::load(*programs + R"(\NVIDIA Corporation\NVSMI\nvml.dll)") : std::nullopt;
  }
  // A Linux driver that was installed inside WSL2 brings a library that cannot reach the GPU.
  auto from_windows = os == Os::wsl ? Library::load("/usr/lib/wsl/lib/libnvidia-ml.so.1") : std::nullopt;
  return from_windows ? from_windows : Library::load("libnvidia-ml.so.1");
}

struct Connection {
  Functions api{};
  std::vector<Device> devices;
  std::optional<NvmlStatus> error;

  bool succeeded(NvmlStatus status) {
    if (status != NvmlStatus::ok && !error) error = status;
    return status == NvmlStatus::ok;
  }
};

// The library is never shut down: starting it again can take a second where the driver is not kept loaded.
Connection connect(Os os) {
  Connection link;
  const auto library = load_library(os);
  if (!library) return link;
  link.api.symbols([&](const char* name, auto*& function) { library->bind(name, function); });
  unsigned count = 0;
  if (!link.succeeded(call(link.api.init)) || !link.succeeded(call(link.api.count, &count))) return link;
  for (unsigned index = 0; index < std::min(count, most_devices); ++index) {
    Device device = nullptr;
    if (link.succeeded(call(link.api.device, index, &device))) link.devices.push_back(device);
  }
  return link;
}

PciAddress address_in(const nvml::PciInfo& pci) {
  // Only the text has the function.
  const auto text = split_once({pci.address.data(), pci.address.size()}, '\0').first;
  return PciAddress::parse(text).value_or(
      PciAddress{pci.domain, static_cast<std::uint8_t>(pci.bus), static_cast<std::uint8_t>(pci.device)});
}

std::optional<PciAddress> address_of(const Functions& api, Device device) {
  const auto pci = ask<nvml::PciInfo>(api.pci_info, device);
  return pci ? std::optional(address_in(*pci)) : std::nullopt;
}

// Nothing unless the GPU is in MIG mode.
std::optional<std::vector<Device>> mig_instances(const Functions& api, Device device) {
  unsigned current = 0;
  unsigned pending = 0;
  if (call(api.mig_mode, device, &current, &pending) != NvmlStatus::ok || current != nvml::mig_enabled) return {};
  std::vector<Device> instances;
  const auto slots = std::min(ask<unsigned>(api.mig_slots, device).value_or(0), most_devices);
  for (unsigned slot = 0; slot < slots; ++slot) {
    if (const auto instance = ask<Device>(api.mig_device, device, slot)) instances.push_back(*instance);
  }
  return instances;
}

std::optional<MemoryReading> read_system_memory() {
  const auto meminfo = Files().read_attribute("/proc/meminfo").value_or("");
  const auto bytes_of = [&meminfo](std::string_view key) {
    return parse_number<std::uint64_t>(split_once(find_value(meminfo, key, ':').value_or(""), ' ').first);
  };
  const auto available = bytes_of("MemAvailable");
  const auto total = bytes_of("MemTotal");
  return available && total ? std::optional(MemoryReading{*available << 10, *total << 10}) : std::nullopt;
}

struct PoolReading {
  Pool pool = Pool::vram;
  std::optional<MemoryReading> reading;
};

PoolReading read_memory(const Functions& api, Device device) {
  nvml::Memory memory{};
  const auto status = call(api.memory, device, &memory);
  // A chip such as GB10 has no memory of its own.
  if (status == NvmlStatus::not_supported) return {Pool::shared, read_system_memory()};
  if (status != NvmlStatus::ok || memory.total == 0) return {};
  return {Pool::vram, MemoryReading{std::min(memory.free, memory.total), memory.total}};
}

Adapter describe(const Functions& api, Device device) {
  Adapter adapter{.source = std::string(nvml_source),
                  .vendor = Vendor::nvidia,
                  .name = ask_text(api.name, device),
                  .driver = "nvidia",
                  .driver_version = ask_text(api.driver_version),
                  .uuid = ask_text(api.uuid, device)};
  adapter.driver_release = adapter.driver_version;
  if (const auto pci = ask<nvml::PciInfo>(api.pci_info, device)) {
    adapter.address = address_in(*pci);
    if (pci->ids != 0)
      adapter.id = PciId{static_cast<std::uint16_t>(pci->ids), static_cast<std::uint16_t>(pci->ids >> 16)};
  }
  if (int major = 0, minor = 0; call(api.capability, device, &major, &minor) == NvmlStatus::ok && major > 0) {
    adapter.target = sprint("sm_{}{}", major, minor);
  }
  if (const auto memory = read_memory(api, device); memory.reading) {
    adapter.integrated = memory.pool == Pool::shared;
    (memory.pool == Pool::vram ? adapter.vram_total_bytes : adapter.shared_total_bytes) = memory.reading->total_bytes;
  }
  if (const auto instances = mig_instances(api, device)) {
    auto& uuids = adapter.mig_uuids.emplace();
    for (auto* instance : *instances) uuids.push_back(ask_text(api.uuid, instance).value_or(""));
    if (!uuids.empty()) adapter.partitions = static_cast<std::uint32_t>(uuids.size());
  }
  return adapter;
}

std::vector<nvml::Process> list_processes(decltype(Functions::compute_processes) function, Device device) {
  for (unsigned room = 64; room <= most_processes; room *= 4) {
    std::vector<nvml::Process> processes(room);
    unsigned count = room;
    const auto status = call(function, device, &count, processes.data());
    if (status == NvmlStatus::insufficient_size) continue;
    processes.resize(status == NvmlStatus::ok ? std::min(count, room) : 0);
    return processes;
  }
  return {};
}

// One that both computes and draws is in both lists, with the same figure. Windows gives no figures.
std::vector<AdapterProcess> holders_of(const Functions& api, Device device) {
  const Files live;
  const bool same_pids = has_host_pids(live);
  std::vector<AdapterProcess> holders;
  for (auto* function : {api.compute_processes, api.graphics_processes}) {
    for (const auto& process : list_processes(function, device)) {
      const auto is_it = [&process](const AdapterProcess& each) { return each.pid == process.pid; };
      if (process.bytes == nvml::not_available || find_first(holders, is_it) != nullptr) continue;
      holders.push_back({process.pid, same_pids ? name_of_process(live, process.pid) : std::nullopt, process.bytes});
    }
  }
  return holders;
}

AdapterUse use_of(const Functions& api, Device device) {
  AdapterUse use{.source = std::string(nvml_source),
                 .vendor = Vendor::nvidia,
                 .address = address_of(api, device),
                 .processes = holders_of(api, device)};
  if (const auto memory = read_memory(api, device); memory.reading) {
    (memory.pool == Pool::vram ? use.vram_bytes : use.shared_bytes) =
        memory.reading->total_bytes - memory.reading->free_bytes;
  }
  for (auto* instance : mig_instances(api, device).value_or(std::vector<Device>())) {
    const auto reading = read_memory(api, instance).reading;
    use.partitions.push_back(reading ? PartitionUse{reading->total_bytes, reading->free_bytes} : PartitionUse());
  }
  return use;
}

class NvmlMeter final : public Meter {
 public:
  NvmlMeter(const Functions& api, Device device) : api_(api), device_(device) {}
  std::optional<MemoryReading> read() const override { return read_memory(api_, device_).reading; }

 private:
  Functions api_;
  Device device_;
};

}  // namespace

void probe_nvml(Os os, Hardware& hardware) {
  const auto link = connect(os);
  for (auto* device : link.devices) hardware.adapters.push_back(describe(link.api, device));
  if (link.error) hardware.nvml_error = static_cast<std::uint32_t>(*link.error);
}

std::vector<AdapterUse> probe_nvml_use(Os os) {
  const auto link = connect(os);
  std::vector<AdapterUse> uses;
  uses.reserve(link.devices.size());
  for (auto* device : link.devices) uses.push_back(use_of(link.api, device));
  return uses;
}

std::unique_ptr<Meter> open_nvml_memory(Os os, const DevicePlace& place) {
  const auto link = connect(os);
  const auto* gpu = find_first(link.devices, [&](Device each) { return address_of(link.api, each) == place.address; });
  if (gpu == nullptr) return nullptr;
  const auto parts = mig_instances(link.api, *gpu).value_or(std::vector{*gpu});
  const auto index = static_cast<std::size_t>(place.partition);
  return index < parts.size() ? std::make_unique<NvmlMeter>(link.api, parts[index]) : nullptr;
}

}  // namespace gpuready
