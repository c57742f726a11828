#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "host/files.h"

namespace gpuready {

// `first_bundle` is for speed: a library's bundles nearly always have the same targets.
enum class Reach { first_bundle, everything };

// The targets of the GPU code in one library, sorted and unique, with features. For a library whose code is split off
// into kpack archives, those of the archives that are really there.
Result<std::vector<std::string>> library_targets(const Files& files, const std::string& path, Reach reach);

// The targets that a folder of rocBLAS or hipBLASLt kernel files, or of kpack archives, serves, from the names in it.
std::vector<std::string> kernel_folder_targets(const Files& files, const std::string& folder);

}  // namespace gpuready
