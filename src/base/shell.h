#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.h"

namespace gpuready {

enum class Shell { bash, fish, powershell, cmd, dotenv };
constexpr auto enum_names(Shell /*unused*/) { return names("bash", "fish", "powershell", "cmd", "dotenv"); }

// The text as a literal string of that shell. cmd has none: see `windows_command_line`.
std::string quote_posix(std::string_view text);
std::string quote_fish(std::string_view text);
std::string quote_powershell(std::string_view text);

// A line to paste into sh, bash, zsh or fish.
std::string posix_command_line(const std::vector<std::string>& command);
// A line to paste into cmd or PowerShell; where no spelling suits both, PowerShell's.
std::string windows_command_line(const std::vector<std::string>& command);

}  // namespace gpuready
