#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What the file name of a library, for Linux or Windows, says of it.
namespace gpuready {

// `amdhip64` for `libamdhip64.so.6`; `torch_hip` for `Torch_HIP.dll`.
std::string library_stem(std::string_view name);

bool is_library_file(std::string_view name);
bool is_torch_library(std::string_view name);
bool is_rocm_library(std::string_view name);
bool is_cuda_library(std::string_view name);
bool is_hip_runtime(std::string_view name);

// 6 for `libamdhip64.so.6` and `amdhip64_6.dll`.
std::optional<std::string> hip_major_in(std::string_view name);

// The entries of LD_LIBRARY_PATH or LD_PRELOAD, empty ones included.
std::vector<std::string> loader_entries(std::string_view variable, std::string_view value);

}  // namespace gpuready
