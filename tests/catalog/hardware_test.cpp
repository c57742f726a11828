// What chips.toml, devices.toml and products.toml must say, alone and of each other.
#include <gtest/gtest.h>

#include <set>
#include <string>
#include <tuple>

#include "catalog/catalog.h"
#include "model/target.h"

namespace gpuready {
namespace {

const Catalog& catalog() { return builtin_catalog(); }

std::string kind_of(std::string_view id) {
  const auto* device = catalog().find_device(PciId::parse(id).value());
  if (device == nullptr) return "unknown";
  const auto kind = device->role == Role::compute ? device->target : name_of(device->role);
  return std::string(kind) + (device->integrated ? " integrated" : "");
}

TEST(HardwareCatalog, ClassifiesIdsOfEveryAge) {
  const std::pair<const char*, const char*> cases[] = {
      {"1002:515e", "display"},     {"1002:4752", "display"},
      {"1002:6758", "unsupported"}, {"1002:9802", "unsupported integrated"},
      {"1002:679a", "gfx600"},      {"1002:6818", "gfx601"},
      {"1002:684c", "gfx601"},      {"1002:6617", "gfx602"},
      {"1002:67df", "gfx803"},      {"1002:15bf", "gfx1103 integrated"},
      {"1002:74a1", "gfx942"},      {"1002:74a0", "gfx942 integrated"},
      {"1002:7550", "gfx1201"},     {"10de:102d", "unsupported"},
      {"10de:1380", "sm_50"},       {"10de:13c2", "sm_52"},
      {"10de:15f8", "sm_60"},       {"10de:1eb8", "sm_75"},
      {"10de:25b6", "sm_86"},       {"10de:2b85", "sm_120"},
      {"8086:4905", "unsupported"}, {"8086:9a49", "unsupported integrated"},
      {"8086:56a5", "dg2"},         {"8086:7d55", "mtl-h integrated"},
      {"8086:e20b", "bmg"},         {"8086:7d67", "unsupported integrated"},
  };
  for (const auto& [id, kind] : cases) EXPECT_EQ(kind_of(id), kind) << id;
}

TEST(HardwareCatalog, LeavesRoomForChipsToCome) {
  for (const auto* id : {"1002:1115", "1002:1903", "1002:74ff", "1002:7552", "1002:7600", "1002:7fff", "10de:3000",
                         "10de:3400", "8086:674c", "8086:e300"}) {
    EXPECT_EQ(kind_of(id), "unknown") << id;
  }
}

TEST(HardwareCatalog, GivesEachComputeDeviceAChipOfItsVendor) {
  for (const auto& device : catalog().devices) {
    EXPECT_EQ(device.role == Role::compute, !device.target.empty()) << device.codename;
    if (device.target.empty()) continue;
    const auto* chip = catalog().find_chip(device.target);
    ASSERT_NE(chip, nullptr) << device.target;
    EXPECT_EQ(chip->vendor, device.vendor) << device.target;
    EXPECT_TRUE(device.integrated || !chip->integrated) << device.target;
  }
}

TEST(HardwareCatalog, HidesNoIdOfAComputeDeviceBehindAnEarlierEntry) {
  for (const auto& device : catalog().devices) {
    if (device.role != Role::compute) continue;
    for (const auto range : device.ids) {
      for (unsigned number = range.first; number <= range.last; ++number) {
        const PciId id{pci_vendor_of(device.vendor), static_cast<std::uint16_t>(number)};
        ASSERT_EQ(catalog().find_device(id), &device) << id.str();
      }
    }
  }
}

TEST(HardwareCatalog, SpellsEachAmdTargetAsItsVersionDoes) {
  for (const auto& chip : catalog().chips) {
    if (chip.vendor != Vendor::amd) continue;
    const auto version = GfxVersion::from_target(chip.target).value();
    EXPECT_EQ(version.target(), chip.target);
    EXPECT_TRUE(chip.generic.empty() || chip.generic.starts_with("gfx" + std::to_string(version.major_number) + "-"))
        << chip.target;
    EXPECT_EQ(chip.datacenter, chip.family.starts_with("CDNA")) << chip.target;
  }
}

TEST(HardwareCatalog, NamesOnlyKnownGpusAndEachOnce) {
  std::set<std::tuple<Vendor, int, int>> seen;
  for (const auto& list : catalog().product_lists) {
    for (const auto& product : list.products) {
      const auto* device = catalog().find_device({pci_vendor_of(list.vendor), product.id});
      EXPECT_TRUE(device != nullptr && device->role != Role::display) << product.name;
      EXPECT_TRUE(product.name.starts_with(std::string(title_of(list.vendor)) + " ")) << product.name;
      EXPECT_TRUE(seen.emplace(list.vendor, product.id, product.revision ? *product.revision : -1).second)
          << product.name;
    }
  }
}

TEST(HardwareCatalog, TellsProductsOfOneIdApartByRevision) {
  EXPECT_EQ(catalog().product_name({0x1002, 0x7550}, 0xc0), "AMD Radeon RX 9070 XT");
  EXPECT_EQ(catalog().product_name({0x1002, 0x7550}, 0xc3), "AMD Radeon RX 9070");
  EXPECT_EQ(catalog().product_name({0x1002, 0x747e}, 0x01), "AMD Radeon RX 7700 XT / Radeon RX 7800 XT");
  EXPECT_EQ(catalog().product_name({0x10de, 0x1b06}, 0xa1), "NVIDIA GeForce GTX 1080 Ti");
}

}  // namespace
}  // namespace gpuready
