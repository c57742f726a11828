#include "support/machines.h"

#include "base/lists.h"
#include "catalog/catalog.h"
#include "model/target.h"

namespace gpuready {

Machine machine_with(const std::vector<std::string>& targets) {
  const auto& catalog = builtin_catalog();
  Machine machine{.system = {.date = catalog.updated}, .hardware = {.kfd_access = Access::ok}};
  machine.hardware.kfd_nodes.push_back({.number = 0, .simd_count = 0});
  std::uint8_t bus = 3;
  for (const auto& target : targets) {
    const auto* known = find_first(catalog.devices, [&](const Device& device) { return device.target == target; });
    const std::uint16_t id = known != nullptr ? known->ids.front().first : 0x7fff;
    const auto version = GfxVersion::from_target(target).value();
    // The first chip of a family has the most memory, and each family more than the last.
    const std::uint64_t gibibytes = 4 * version.major_number - version.stepping;
    machine.hardware.pci.push_back({.address = {.bus = bus},
                                    .vendor = 0x1002,
                                    .device = id,
                                    .class_code = 0x030000,
                                    .driver = "amdgpu",
                                    .vram_total_bytes = gibibytes << 30});
    machine.hardware.kfd_nodes.push_back({.number = bus - 2U,
                                          .simd_count = 64,
                                          .gfx_target_version = version.kfd_number(),
                                          .device_id = id,
                                          .domain = 0,
                                          .location_id = bus << 8,
                                          .unique_id = 0xabc0000000000000 + bus,
                                          .render_minor = 125U + bus,
                                          .render_access = Access::ok});
    ++bus;
  }
  return machine;
}

}  // namespace gpuready
