#pragma once

#include <optional>
#include <span>
#include <string>

#include "decide/draft.h"

namespace gpuready {

constexpr std::string_view attention_variable = "TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL";
constexpr std::string_view find_mode_variable = "MIOPEN_FIND_MODE";

// Adds the switches of ROCm's libraries that suit devices showing these targets.
void tune_libraries(Draft& draft, std::span<const std::string> targets);

// A folder for torch.compile's cache that survives a reboot, if the user has a home.
std::optional<std::string> inductor_cache_folder(const Machine& machine);

}  // namespace gpuready
