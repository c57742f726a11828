#pragma once

#include <optional>
#include <string>

#include "host/files.h"
#include "model/software.h"

namespace gpuready {

// The torch package in that folder, from its files alone; nothing if there is none.
std::optional<TorchBuild> probe_torch(const Files& files, const std::string& folder);

}  // namespace gpuready
