#pragma once

#include <optional>
#include <string>

#include "app/terminal.h"
#include "base/format.h"
#include "cli/command.h"

// The options of the commands that set or print variables.
namespace gpuready {

constexpr std::string_view shell_suggestions = "bash fish powershell cmd dotenv";

inline Option repair_option(bool& repair) {
  return {"--repair", "", "Also replace or unset values of yours that do harm", &repair};
}

// With no name, the user's own.
inline Result<Shell> read_shell(const std::optional<std::string>& name) {
  if (!name) return user_shell();
  if (name == "sh" || name == "zsh") return Shell::bash;
  if (const auto shell = parse_enum<Shell>(*name)) return *shell;
  return fail(sprint("`{}` is not a value of --shell", printable(*name)), "it takes " + enum_choices<Shell>());
}

}  // namespace gpuready
