#include "base/text.h"

#include <gtest/gtest.h>

#include "base/encoding.h"
#include "base/path.h"
#include "base/shell.h"
#include "support/property.h"

namespace gpuready {
namespace {

using namespace std::string_view_literals;

TEST(FindValue, MatchesAWholeKeyAtTheStartOfALine) {
  constexpr auto lines = "max_simd_count 1\nsimd_count_x 2\nsimd_count 3\nversion_info = 3.12\nversion=3.11";
  EXPECT_EQ(find_value(lines, "simd_count", ' '), "3");
  EXPECT_EQ(find_value(lines, "version", '='), "3.11");
  EXPECT_EQ(find_value(lines, "version_info", '='), "3.12");
  EXPECT_EQ(find_value(lines, "count", ' '), std::nullopt);
}

TEST(Split, IsUndoneByJoin) {
  check_property([](const std::string& text) { RC_ASSERT(join(split(text, 'a'), "a") == text); });
}

TEST(DecodeText, ReadsEachWayOfSavingAlike) {
  for (const auto saved : {"ab\xC3\xA9\n"sv,
                           "\xEF\xBB\xBF"
                           "ab\xC3\xA9\r\n"sv,
                           "\xFF\xFE"
                           "a\0b\0\xE9\0\r\0\n\0"sv,
                           "\xFE\xFF\0a\0b\0\xE9\0\n"sv, "a\0b\0\xE9\0\n\0"sv}) {
    EXPECT_EQ(decode_text(saved), "ab\xC3\xA9\n");
  }
  EXPECT_EQ(utf16_to_utf8(u"\u20ac\U0001F600"), "\u20ac\U0001F600");
}

TEST(InsideFence, KeepsLineNumbers) {
  EXPECT_EQ(inside_fence("Mine:\n```toml\na = 1\n```\nThanks"), "\n\na = 1");
  EXPECT_EQ(inside_fence("a = 1\n"), "a = 1\n");
}

TEST(Path, KeepsTheStyleOfItsSystem) {
  EXPECT_EQ(join_path("C:\\venv", "Lib/site-packages"), "C:\\venv\\Lib\\site-packages");
  EXPECT_EQ(join_path("/", "opt"), "/opt");
  EXPECT_EQ(parent_path("/opt/"), "/");
  EXPECT_EQ(parent_path("C:\\venv"), "C:\\");
  EXPECT_EQ(file_name("/opt/rocm/"), "rocm");
}

TEST(WindowsCommandLine, QuotesForBothShellsWhereItCan) {
  EXPECT_EQ(windows_command_line({"pip", "torch[a,b]<3", "x==1"}), "pip \"torch[a,b]<3\" x==1");
  EXPECT_EQ(windows_command_line({"C:\\a b\\python.exe", "$it's"}), "& \"C:\\a b\\python.exe\" '$it''s'");
}

}  // namespace
}  // namespace gpuready
