#include "base/version.h"

#include <gtest/gtest.h>

#include "base/version_range.h"
#include "support/property.h"

namespace gpuready {
namespace {

TEST(Version, OrdersAsPep440Does) {
  const std::vector<std::string> ascending = {
      "2.9.1", "2.10.0.dev1", "2.10.0a0",        "2.10.0b1",        "2.10.0rc2", "2.10",  "2.10.0.post1",
      "7.2.1", "7.9.0",       "7.12.0a20260211", "7.12.0a20260301", "7.12.0",    "10.0.0"};
  for (std::size_t i = 0; i + 1 < ascending.size(); ++i) {
    ASSERT_TRUE(Version::parse(ascending[i])) << ascending[i];
    EXPECT_TRUE(Version::of(ascending[i]) < Version::of(ascending[i + 1])) << ascending[i];
  }
}

TEST(Version, KeepsTheLocalPartOutOfComparisons) {
  EXPECT_TRUE(Version::of("2.12.0+rocm10.0.0") == Version::of("2.12+rocm7.14.1"));
  EXPECT_EQ(Version::of("2.12.0+rocm10.0.0").local(), "rocm10.0.0");
}

TEST(Version, RefusesWhatIsNotOne) {
  for (const char* text : {"", "latest", "2.", "2..8", "2.8+", "2.8 ; rm", "2.8+a b", "99999999999999999999999"}) {
    EXPECT_FALSE(Version::parse(text)) << text;
  }
}

TEST(Version, ReadsALeadingNumber) {
  EXPECT_EQ(Version::parse_leading("6.4.0-47\n")->str(), "6.4.0");
  EXPECT_EQ(Version::parse_leading("3.12.3.final.0")->str(), "3.12.3");
  EXPECT_FALSE(Version::parse_leading("unknown"));
}

TEST(Version, OrdersDottedNumbersAsTuples) {
  check_property([](std::array<std::uint8_t, 3> a, std::array<std::uint8_t, 3> b) {
    const auto version = [](const auto& parts) {
      return Version::of(sprint("{}.{}.{}", parts[0], parts[1], parts[2]));
    };
    RC_ASSERT((version(a) < version(b)) == (a < b));
  });
}

TEST(VersionRange, AdmitsWhatPipWould) {
  const struct {
    const char* range;
    const char* inside;
    const char* outside;
  } cases[] = {{"==2.8.*", "2.8.1", "2.9.0"},   {"2.8", "2.8.1", "2.80.0"},
               {"2.8.0", "2.8.0+cpu", "2.8.1"}, {">=2.6, <2.9", "2.8.0", "2.9.0"},
               {"~=2.7.0", "2.7.1", "2.8.0"},   {"~=2.7", "2.9.1", "3.0"},
               {"!=2.9.*", "2.10.0", "2.9.1"},  {"==2.8.0+rocm6.4", "2.8.0+rocm6.4", "2.8.0+rocm6.3"}};
  for (const auto& c : cases) {
    const auto range = VersionRange::parse(c.range);
    ASSERT_TRUE(range) << c.range;
    EXPECT_TRUE(range->admits(Version::of(c.inside))) << c.range;
    EXPECT_FALSE(range->admits(Version::of(c.outside))) << c.range;
  }
}

TEST(VersionRange, RefusesWhatIsNotOne) {
  for (const char* text : {"", "new", ">=2.*", "~=2", "==2.8,", "==2.8; echo"}) {
    EXPECT_FALSE(VersionRange::parse(text)) << text;
  }
}

}  // namespace
}  // namespace gpuready
