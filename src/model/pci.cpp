#include "model/pci.h"

#include <array>

#include "base/format.h"
#include "base/text.h"

namespace gpuready {
namespace {

constexpr std::array<std::uint16_t, 4> pci_vendors = {0x1002, 0x10de, 0x8086, 0x106b};  // in Vendor's order

}  // namespace

std::optional<PciAddress> PciAddress::parse(std::string_view text) {
  const auto [slot, function_text] = split_once(text, '.');
  auto parts = split(slot, ':');
  if (parts.size() == 2) parts.insert(parts.begin(), "0");
  if (parts.size() != 3) return std::nullopt;
  const auto domain = parse_number<std::uint32_t>(parts[0], 16);
  const auto bus = parse_number<std::uint8_t>(parts[1], 16);
  const auto device = parse_number<std::uint8_t>(parts[2], 16);
  const auto function = parse_number<std::uint8_t>(function_text, 16);
  if (!domain || !bus || !device || !function || *device > 0x1f || *function > 7) return std::nullopt;
  return PciAddress{*domain, *bus, *device, *function};
}

std::string PciAddress::str() const { return sprint("{:04x}:{:02x}:{:02x}.{:x}", domain, bus, device, function); }

std::optional<PciId> PciId::parse(std::string_view text) {
  const auto [vendor_text, device_text] = split_once(text, ':');
  const auto vendor = parse_number<std::uint16_t>(vendor_text, 16);
  const auto device = parse_number<std::uint16_t>(device_text, 16);
  if (!vendor || !device) return std::nullopt;
  return PciId{*vendor, *device};
}

std::string PciId::str() const { return sprint("{:04x}:{:04x}", vendor, device); }

std::optional<Vendor> vendor_of(std::uint16_t pci_vendor) {
  for (std::size_t i = 0; i < pci_vendors.size(); ++i) {
    if (pci_vendors[i] == pci_vendor) return static_cast<Vendor>(i);
  }
  return std::nullopt;
}

std::uint16_t pci_vendor_of(Vendor vendor) { return pci_vendors[static_cast<std::size_t>(vendor)]; }

}  // namespace gpuready
