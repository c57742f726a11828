#include "formats/capture.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/machines.h"
#include "support/property.h"

namespace gpuready {
namespace {

std::string sample() { return write_capture({machine_with({"gfx1100", "gfx1036"})}); }

TEST(Capture, ReadsBackWhatItWrote) { EXPECT_EQ(write_capture(read_capture(sample()).value()), sample()); }

TEST(Capture, SaysWhereItIsDamaged) {
  const struct {
    const char* from;
    const char* to;
    const char* message;
  } cases[] = {
      {"\"vendor\": 4098", "\"vendor\": \"AMD\"", "`machine.hardware.pci[0].vendor` must be a number"},
      {"\"vendor\": 4098", "\"vendor\": 70000", "from 0 to 65535"},
      {"0000:04:00.0", "slot 4", "`machine.hardware.pci[1].address`"},
      {"\"hardware\"", "\"hardwear\"", "`machine.hardware` is missing"},
      {"\"linux\"", "\"plan9\"", "`machine.system.os` must be one of linux"},
      {"\"format_version\": 1", "\"format_version\": 9", "`format_version` is 9"},
      {"\"format_version\": 1,", "\"format_version\": 1,,", "line 3"},
      {"gpuready-capture", "other", "`format`"},
  };
  for (const auto& c : cases) {
    const auto machine = read_capture(replace_all(sample(), c.from, c.to));
    ASSERT_FALSE(machine) << c.to;
    EXPECT_THAT(machine.error().message, testing::HasSubstr(c.message));
  }
  EXPECT_THAT(read_capture(std::string(100000, '[')).error().message, testing::HasSubstr("nests deeper"));
}

TEST(Capture, TakesAMissingFactAsUnknownAndIgnoresNewerOnes) {
  const auto machine = read_capture(replace_all(sample(), "vram_total_bytes", "a_later_field")).value();
  EXPECT_FALSE(machine.hardware.pci.front().vram_total_bytes);
}

TEST(Capture, IsNeverReadWhenCutShort) {
  const auto text = sample();
  check_property([&] { RC_ASSERT(!read_capture(text.substr(0, *rc::gen::inRange<std::size_t>(0, text.size() - 2)))); });
}

}  // namespace
}  // namespace gpuready
