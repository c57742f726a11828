#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/process.h"
#include "host/win32.h"

// Starting a program on Windows, for `become` and `run_child`.
namespace gpuready {

struct StartOptions {
  std::vector<std::pair<std::string, std::optional<std::string>>> variables;  // changes; no value unsets one
  // Input, output and error, which are then all that it inherits. Without them it shares this process's.
  std::optional<std::array<HANDLE, 3>> streams;
  DWORD creation_flags = 0;
  DWORD job_limits = 0;
  // After PATH, as users of cmd expect for a command that they typed.
  bool search_current_folder = false;
};

struct Started {
  Handle process;
  Handle job;
};

// Finds the program by PATH and PATHEXT. A batch file is run by cmd.exe.
tl::expected<Started, StartFailure> start_program(std::vector<std::string> command, StartOptions options);

// All 32 bits of it.
int exit_status_of(const Handle& process);

// `NAME=value`, with names as they were written.
std::vector<std::wstring> environment_entries();

}  // namespace gpuready
