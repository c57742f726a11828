#include "decide/checks/check.h"

namespace gpuready {

std::span<const Check> wsl_checks() { return {}; }

}  // namespace gpuready
