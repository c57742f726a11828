#include "decide/checks/check.h"

namespace gpuready {

std::span<const Check> performance_checks() { return {}; }

}  // namespace gpuready
