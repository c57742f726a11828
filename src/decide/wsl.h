#pragma once

#include "decide/draft.h"
#include "model/plan.h"

namespace gpuready {

constexpr std::string_view dxg_variable = "HSA_ENABLE_DXG_DETECTION";
constexpr std::string_view dxg_container_flags =
    "--device /dev/dxg -v /usr/lib/wsl/lib/libdxcore.so:/usr/lib/libdxcore.so";

// Whether this ROCm reaches the GPU only through AMD's WSL build of libhsa-runtime64, as it cannot load librocdxg.
bool needs_wsl_runtime(const std::optional<Version>& rocm);
bool needs_dxg_variable(const std::optional<Version>& rocm);

// Adds what must be done beyond the install command for this build to reach the GPU from WSL, and WSL's memory limit.
// `system` is that of a real machine, or null for a described one.
void add_wsl_advice(const System* system, Plan& plan);

// The variable that lets an older runtime use /dev/dxg.
void enable_dxg(Draft& draft);

// What keeps any build from the GPU under WSL2, if anything.
std::optional<std::string> why_wsl_has_no_gpu(const Wsl& wsl);

}  // namespace gpuready
