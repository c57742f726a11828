#include "formats/tools/readers.h"

namespace gpuready::tools {

void read_hipinfo(const Paste& paste, Findings& findings) {
  Listing listing("hipInfo", Vendor::amd);
  Device* gpu = nullptr;
  for (const auto line : paste.lines) {
    if (const auto index = after(line, "#"); line.starts_with("device#") && is_number(index)) gpu = &listing[index];
    if (gpu == nullptr) continue;
    const auto [key, value] = field_of(line);
    const auto byte = parse_number<std::uint8_t>(value);
    if (key == "name" && !gpu->name) gpu->set_name(value);
    if (key == "gcnarchname") gpu->set_gfx_target(value);
    if (key == "pcibusid" && byte) gpu->address = PciAddress{.bus = *byte};
    if (key == "pcideviceid" && byte && *byte < 32 && gpu->address) gpu->address->device = *byte;
    if (key == "pcidomainid" && gpu->address) gpu->address->domain = parse_number<std::uint32_t>(value).value_or(0);
    if (key == "isintegrated" && value == "1") gpu->integrated = true;
    if (key == "totalglobalmem") gpu->set_vram(value, 1);
  }
  findings.add(std::move(listing), Os::windows);
}

}  // namespace gpuready::tools
