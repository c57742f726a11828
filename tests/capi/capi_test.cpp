#include <gmock/gmock.h>
#include <gpuready.h>
#include <gtest/gtest.h>

#include <array>
#include <memory>
#include <thread>

#include "formats/capture.h"
#include "host/user_files.h"
#include "support/machines.h"

namespace gpuready {
namespace {

using testing::HasSubstr;
using Answer = std::unique_ptr<gpuready_answer, decltype(&gpuready_free)>;

Answer ask(const char* question, std::vector<const char*> options = {}) {
  options.push_back(nullptr);
  return {gpuready_ask(question, options.data()), gpuready_free};
}

TEST(CApi, ReturnsVariablesInsteadOfSettingThem) {
  auto machine = machine_with({"gfx1100"});
  machine.variables["HSA_OVERRIDE_GFX_VERSION"] = "";
  const auto path = testing::TempDir() + "gpuready-capi-test.json";
  ASSERT_TRUE(write_atomically(path, write_capture({machine})));
  const auto replay = "replay=" + path;

  EXPECT_THAT(gpuready_warning(ask("env", {replay.c_str()}).get(), 0), HasSubstr("three numbers"));
  const auto answer = ask("env", {replay.c_str(), "repair"});
  std::remove(path.c_str());
  ASSERT_EQ(gpuready_status(answer.get()), GPUREADY_OK);
  EXPECT_STREQ(gpuready_variable_name(answer.get(), 0), "HSA_OVERRIDE_GFX_VERSION");
  EXPECT_EQ(gpuready_variable_value(answer.get(), 0), nullptr);
  EXPECT_STREQ(gpuready_variable_name(answer.get(), 1), "MIOPEN_FIND_MODE");
  EXPECT_STREQ(gpuready_variable_value(answer.get(), 1), "2");
  EXPECT_THAT(gpuready_variable_reason(answer.get(), 1), HasSubstr("MIOpen"));
  EXPECT_EQ(gpuready_variable_name(answer.get(), 99), nullptr);
  EXPECT_EQ(std::getenv("MIOPEN_FIND_MODE"), nullptr);
}

TEST(CApi, ComparesCapturesAndWarnsOfAnUnreadableOne) {
  const auto path = testing::TempDir() + "gpuready-capi-compare.json";
  ASSERT_TRUE(write_atomically(path, write_capture({machine_with({"gfx1100"})})));
  const auto option = "path=" + path;
  const auto answer = ask("compare", {option.c_str(), "path=/no/such/file"});
  std::remove(path.c_str());
  ASSERT_EQ(gpuready_status(answer.get()), GPUREADY_OK);
  EXPECT_THAT(gpuready_json(answer.get()), HasSubstr("gpuready-capi-compare.json"));
  EXPECT_THAT(gpuready_warning(answer.get(), 0), HasSubstr("/no/such/file"));
}

TEST(CApi, TellsANoFromAnErrorAndPrintsNeither) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const auto no = ask("plan", {"gpu=gfx1010", "torch=2.6"});
  const std::array wrong = {ask("plam"), ask(nullptr), ask("list", {"gup=1"}), ask("list", {"replay=/no/such/file"})};
  EXPECT_EQ(testing::internal::GetCapturedStderr() + testing::internal::GetCapturedStdout(), "");
  EXPECT_EQ(gpuready_status(no.get()), GPUREADY_NO);
  EXPECT_THAT(gpuready_json(no.get()), HasSubstr("\"backend\": null"));
  for (const auto& answer : wrong) {
    EXPECT_EQ(gpuready_status(answer.get()), GPUREADY_ERROR);
    EXPECT_NE(gpuready_error(answer.get()), nullptr);
    EXPECT_EQ(gpuready_json(answer.get()), nullptr);
  }
}

TEST(CApi, AcceptsANullAnswer) {
  EXPECT_EQ(gpuready_status(nullptr), GPUREADY_ERROR);
  EXPECT_EQ(gpuready_json(nullptr), nullptr);
  EXPECT_EQ(gpuready_variable_value(nullptr, 0), nullptr);
  gpuready_free(nullptr);
}

TEST(CApi, GivesEveryThreadTheSameAnswer) {
  const auto plan = [] { return std::string(gpuready_json(ask("plan", {"gpu=RX 6700 XT"}).get())); };
  std::array<std::string, 8> answers;
  std::vector<std::thread> threads;
  threads.reserve(answers.size());
  for (auto& answer : answers) threads.emplace_back([&] { answer = plan(); });
  for (auto& thread : threads) thread.join();
  EXPECT_THAT(answers, testing::Each(plan()));
}

}  // namespace
}  // namespace gpuready
