#pragma once

#include <optional>
#include <string_view>

namespace gpuready {

constexpr std::string_view shells_with_completion = "bash zsh fish powershell";

// The script holds no command or option: at each Tab it asks `gpuready completions --typed`.
std::optional<std::string_view> completion_script(std::string_view shell);

}  // namespace gpuready
