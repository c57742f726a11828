#include <gtest/gtest.h>

#include "base/path.h"
#include "base/text.h"
#include "host/child.h"
#include "host/files.h"
#include "host/process.h"
#include "host/user_files.h"
#include "host/win32.h"

namespace gpuready {
namespace {

using namespace std::chrono_literals;

class WindowsHost : public testing::Test {
 protected:
  ~WindowsHost() override {
    for (auto path = made_.rbegin(); path != made_.rend(); ++path) {
      if (!remove_file(*path)) ::RemoveDirectoryW(system_path(*path).c_str());
    }
  }

  std::string make_folder(const std::string& parent, const std::string& name) {
    made_.push_back(join_path(parent, name));
    EXPECT_TRUE(::CreateDirectoryW(system_path(made_.back()).c_str(), nullptr));
    return made_.back();
  }

  std::string make_file(const std::string& parent, const std::string& name, std::string_view content) {
    made_.push_back(join_path(parent, name));
    EXPECT_TRUE(write_atomically(made_.back(), content));
    return made_.back();
  }

  std::vector<std::string> made_;
  const std::string folder_ =
      make_folder(get_variable("TEMP").value(), "Zoë 显卡 " + std::to_string(::GetCurrentProcessId()));
};

TEST_F(WindowsHost, ReplacesAndReadsAFileAtALongPath) {
  const auto deep = make_folder(make_folder(folder_, std::string(200, 'a')), std::string(200, 'b'));
  const auto path = make_file(deep, "é.txt", "a longer first text");
  ASSERT_TRUE(write_atomically(path, "new\n\x1a\r\n"));
  EXPECT_EQ(Files().read(path).value(), "new\n\x1a\r\n");
  EXPECT_EQ(read_input(path, 7).value(), "new\n\x1a\r\n");
  EXPECT_EQ(Files().read(path, 6).error(), Access::too_large);
  EXPECT_EQ(Files().names_in(deep), std::vector<std::string>{"é.txt"});
  EXPECT_FALSE(Files().resolve(path).value().starts_with("\\\\?"));
}

TEST_F(WindowsHost, AFailedWriteLeavesNothingBehind) {
  EXPECT_FALSE(write_atomically(make_folder(folder_, "taken"), "text"));
  EXPECT_EQ(Files().names_in(folder_), std::vector<std::string>{"taken"});
}

TEST_F(WindowsHost, PathsStayUnderASysroot) {
  make_file(folder_, "value", "outside");
  const auto root = make_folder(folder_, "root");
  make_file(root, "value", "inside\n");
  const auto files = Files::under(root).value();
  for (const auto* path : {"/value", "/../value", "..\\value"}) EXPECT_EQ(files.read_attribute(path), "inside") << path;
  EXPECT_EQ(files.status("/other").error(), Access::absent);
}

TEST_F(WindowsHost, AnOpenAttributeGivesTheFreshValue) {
  const auto path = make_file(folder_, "value", "1\n");
  const auto attribute = Files().keep_open(path).value();
  std::array<char, 16> buffer{};
  EXPECT_EQ(attribute->read(buffer), "1");
  DWORD count = 0;
  ::WriteFile(open_existing(path, GENERIC_WRITE).get(), "22\n", 3, &count, nullptr);
  EXPECT_EQ(attribute->read(buffer), "22");
}

TEST_F(WindowsHost, VariableNamesAreInUpperCase) {
  set_variable("Mixed_Case", "Zoë");
  const auto all = all_variables();
  EXPECT_EQ(std::count(all.begin(), all.end(), std::pair<std::string, std::string>("MIXED_CASE", "Zoë")), 1);
  set_variable("MIXED_CASE", std::nullopt);
  EXPECT_EQ(get_variable("Mixed_Case"), std::nullopt);
}

TEST_F(WindowsHost, AChildGivesItsStreamsAndStatus) {
  const auto script = make_file(folder_, "tool.cmd", "@echo %WORD%\r\n@echo oops 1>&2\r\n@exit 300\r\n");
  const auto result = run_child({script}, {.variables = {{"word", "hello"}}}).value();
  EXPECT_EQ(trim(result.output), "hello");
  EXPECT_EQ(trim(result.errors), "oops");
  EXPECT_EQ(result.exit_status, 300);
  EXPECT_FALSE(run_child({"no-such-program"}, {}));
}

TEST_F(WindowsHost, AChildThatHangsIsKilled) {
  const auto script = make_file(folder_, "hang.cmd", "@echo off\r\n:again\r\ngoto again\r\n");
  const auto result = run_child({script}, {.time_limit = 300ms}).value();
  EXPECT_TRUE(result.timed_out);
  EXPECT_EQ(result.exit_status, std::nullopt);
}

}  // namespace
}  // namespace gpuready
