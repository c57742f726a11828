#include "decide/checks/check.h"

namespace gpuready {

std::span<const Check> access_checks() { return {}; }

}  // namespace gpuready
