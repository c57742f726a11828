#include "decide/checks/check.h"

namespace gpuready {

std::span<const Check> memory_checks() { return {}; }

}  // namespace gpuready
