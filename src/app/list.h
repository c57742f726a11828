#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/session.h"

namespace gpuready {

// With `from`, those that a tool's saved output lists.
Result<std::vector<Gpu>> list_gpus(const Session& session, const std::optional<std::string>& from = std::nullopt);

}  // namespace gpuready
