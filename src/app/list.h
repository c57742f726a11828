#pragma once

#include <vector>

#include "app/session.h"

namespace gpuready {

Result<std::vector<Gpu>> list_gpus(const Session& session);

}  // namespace gpuready
