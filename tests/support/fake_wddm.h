#pragma once

#include <cstring>
#include <map>

#include "base/lists.h"
#include "host/wddm.h"

namespace gpuready {

constexpr std::uint64_t mib = 1 << 20;

struct FakeAdapter {
  std::uint64_t luid = 0x1'0000'c3a5;
  d3dkmt::Address address{3, 0, 0};
  std::uint32_t type = d3dkmt::AdapterType::renders;
  d3dkmt::DeviceIds ids{.vendor = 0x1002, .device = 0x73bf, .revision = 0xc3};
  std::string name = "AMD Radeon RX 6800";
  d3dkmt::SegmentSizes sizes{16384 * mib, 0, 16000 * mib};
  d3dkmt::DriverVersion version{0x0020'0000'5233'1389};  // 32.0.21043.5001
  std::vector<d3dkmt::SegmentStatistics> segments;
};

struct FakeDevice {
  std::string id = R"(PCI\VEN_1002&DEV_73BF&SUBSYS_0E3A1002&REV_C3\6&1&0&0)";
  std::uint32_t bus = 3;
  std::string service = "amdwddmg";
  std::string pci_class = "0300";
};

// A Windows machine behind the function table. It must outlive its tables.
struct FakeWddm {
  std::vector<FakeAdapter> adapters;
  std::vector<FakeDevice> devices;
  std::map<std::string, std::string> driver_key;
  std::map<std::string, std::vector<CounterValue>> counters;
  int open_handles = 0;

  static std::string wide(std::string_view text) {
    std::string bytes;
    for (const char letter : text) bytes += {letter, '\0'};
    return bytes + std::string(2, '\0');
  }

  template <class Value>
  static std::string bytes_of(const Value& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
  }

  // What /dev/dxg offers.
  Wddm kernel_only() {
    return {.enum_adapters = [this](auto& request) { return enumerate(request); },
            .open_adapter = [this](auto& request) { return open(request); },
            .close_adapter = [this](auto&) { return open_handles-- > 0; },
            .query_adapter_info = [this](auto& request) { return answer(request); },
            .query_statistics = [this](auto& request) { return count(request); }};
  }

  Wddm windows() {
    auto wddm = kernel_only();
    wddm.dxgi_adapters = [this] {
      std::vector<DxgiAdapter> listed;
      listed.reserve(adapters.size());
      for (const auto& each : adapters) listed.push_back({each.luid, each.name, each.ids, each.sizes, each.version});
      return listed;
    };
    wddm.present_pci_devices = [this] {
      std::vector<std::string> ids;
      ids.reserve(devices.size());
      for (const auto& device : devices) ids.push_back(device.id);
      return ids;
    };
    wddm.device_property = [this](const std::string& id, DeviceProperty property) {
      return property_of(*find_first(devices, [&](const auto& each) { return each.id == id; }), property);
    };
    wddm.registry_value = [this](const std::string& key, const std::string& name) {
      return key == R"(SYSTEM\CurrentControlSet\Control\Class\{4d36e968}\0001)" ? driver_key[name] : "";
    };
    wddm.open_counter = [this](const std::string& path) {
      return counters.contains(path) ? Counter([this, path] { return counters[path]; }) : Counter();
    };
    return wddm;
  }

 private:
  FakeAdapter* with_luid(d3dkmt::Luid luid) {
    return find_first(adapters, [&](const auto& each) { return each.luid == luid.number(); });
  }

  bool enumerate(d3dkmt::EnumAdapters& request) {
    if (request.count < adapters.size() || request.count > 64) return false;
    for (request.count = 0; request.count < adapters.size(); ++request.count, ++open_handles)
      request.adapters[request.count] = {request.count + 1, d3dkmt::Luid::of(adapters[request.count].luid)};
    return true;
  }

  bool open(d3dkmt::OpenAdapter& request) {
    const auto* adapter = with_luid(request.luid);
    if (adapter == nullptr) return false;
    request.handle = static_cast<std::uint32_t>(adapter - adapters.data()) + 1;
    ++open_handles;
    return true;
  }

  bool answer(d3dkmt::QueryAdapterInfo& request) {
    const auto& adapter = adapters.at(request.handle - 1);
    auto name = wide(adapter.name);
    name.resize(2080);
    const std::map<std::uint32_t, std::string> answers{
        {3, bytes_of(adapter.sizes)}, {6, bytes_of(adapter.address)},  {8, name},
        {15, bytes_of(adapter.type)}, {18, bytes_of(adapter.version)}, {31, bytes_of(adapter.ids)}};
    const auto& bytes = answers.at(request.type);
    return bytes.size() == request.answer_size && bytes.copy(static_cast<char*>(request.answer), bytes.size()) > 0;
  }

  bool count(d3dkmt::QueryStatistics& request) {
    const auto* adapter = with_luid(request.luid);
    if (adapter == nullptr) return false;
    const auto bytes = request.type == 0 ? bytes_of(static_cast<std::uint32_t>(adapter->segments.size()))
                                         : bytes_of(adapter->segments.at(request.segment));
    std::memcpy(request.result.data(), bytes.data(), bytes.size());
    return true;
  }

  static std::string property_of(const FakeDevice& device, DeviceProperty property) {
    if (property == DeviceProperty::compatible_ids)
      return wide(R"(PCI\VEN_1002)") + wide(R"(PCI\CC_)" + device.pci_class);
    if (property == DeviceProperty::bus) return bytes_of(device.bus);
    if (property == DeviceProperty::address) return bytes_of(std::uint32_t{0});
    if (device.service.empty()) return "";
    return wide(property == DeviceProperty::service ? device.service : R"({4d36e968}\0001)");
  }
};

}  // namespace gpuready
