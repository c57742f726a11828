#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"

namespace gpuready {

struct ChildOptions {
  // When it passes, the child is killed with all that it started. With a limit it does not get the terminal's Ctrl-C.
  std::optional<std::chrono::milliseconds> time_limit;
  // Changes to this process's variables; no value unsets one.
  std::vector<std::pair<std::string, std::optional<std::string>>> variables;
  // Given each piece of either stream as it comes.
  std::function<void(std::string_view)> on_output;
  // Of each stream; the rest is read and dropped.
  std::size_t most_kept = 4 << 20;
};

struct ChildResult {
  std::optional<int> exit_status;  // nothing if it was killed
  std::optional<int> signal;
  bool timed_out = false;
  std::string output;
  std::string errors;
};

// Runs a program, found on PATH, with no input and no shell. It returns once the program has ended, even if something
// that it started lives on. An error means that it could not be started.
Result<ChildResult> run_child(const std::vector<std::string>& command, const ChildOptions& options);

}  // namespace gpuready
