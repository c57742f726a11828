#include "formats/shell_script.h"

#include <gmock/gmock.h>

#include "base/format.h"
#include "support/property.h"

namespace gpuready {
namespace {

std::string summary_of(std::string_view script) {
  std::string summary;
  for (const auto& one : read_shell_script(script, false).assignments)
    summary += sprint("{}:{}{}{} ", one.name, one.line, one.exported ? "x" : "", one.alone ? "a" : "");
  return summary;
}

TEST(ShellScript, FindsWhatEachShellSets) {
  const std::pair<const char*, const char*> cases[] = {
      {"export A=1", "A:1xa "},
      {"A=1\nexport A", "A:1a A:2xa "},
      {"export A=1 B='x y'", "A:1x B:1x "},
      {"export A=1; run", "A:1x "},
      {"declare -x A=1", "A:1xa "},
      {"set -gx A 1", "A:1xa "},
      {"set --global A 1", "A:1a "},
      {"setenv A 1", "A:1xa "},
      {"SETUVAR --export A:1", "A:1xa "},
      {"$Env:a = '1'", "A:1xa "},
      {"true &&\n# why\n export A=1", "A:3x "},
      {"if true; then export A=1; fi", "A:1x "},
      {"f() {\nexport A=1\n}", "A:2x "},
      {"# export A=1", ""},
      {"A=1 python x.py", ""},
      {"echo 'export A=1'", ""},
      {"alias x='A=1 run'", ""},
      {"set -e A", ""},
      {"unset A", ""},
  };
  for (const auto& [script, expected] : cases) EXPECT_EQ(summary_of(script), expected) << script;
}

TEST(ShellScript, KeepsTheFoldersOfASearchPathAndNoOtherValue) {
  const auto script = read_shell_script("export LD_LIBRARY_PATH=\"/a b:$LD_LIBRARY_PATH\"\nexport A=/secret", false);
  EXPECT_THAT(script.assignments.at(0).folders, testing::ElementsAre("/a b"));
  EXPECT_THAT(script.assignments.at(1).folders, testing::IsEmpty());
}

TEST(ShellScript, ALineIsFoundWhateverComesBeforeIt) {
  check_property([] {
    const auto before = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("A=x;&|'\"# \n\\{$")));
    const auto found = read_shell_script(before + "\nexport B=1", false).assignments;
    RC_ASSERT(found.back().name == "B");
    RC_ASSERT(found.back().line == 2U + static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n')));
  });
}

}  // namespace
}  // namespace gpuready
