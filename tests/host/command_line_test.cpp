#include "host/command_line.h"

#include <gtest/gtest.h>

namespace gpuready {
namespace {

TEST(ProgramCommandLine, DoublesBackslashesOnlyBeforeAQuote) {
  EXPECT_EQ(program_command_line({R"(C:\a b\)", R"(c\d\)", "", R"(e\"f)"}), R"("C:\a b\\" c\d\ "" "e\\\"f")");
}

TEST(BatchCommandLine, LeavesNothingForCmdToActOn) {
  EXPECT_EQ(batch_command_line({"a.bat", "--b", "\"&c", "%D%"}).value(),
            R"(cmd.exe /d /e:on /v:off /s /c "a.bat --b """&c" "%_GPUREADY_PERCENT%D%_GPUREADY_PERCENT%"")");
  EXPECT_FALSE(batch_command_line({"a.bat", "b\nc"}));
}

TEST(BatchCommandLine, IsForEveryNameThatWindowsGivesToCmd) {
  for (const auto* name : {"a.bat", "A.CMD", "a.bat. ."}) EXPECT_TRUE(is_batch_file(name)) << name;
  EXPECT_FALSE(is_batch_file("a.bat.exe"));
}

}  // namespace
}  // namespace gpuready
