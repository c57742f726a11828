#include "decide/checks/check.h"

namespace gpuready {

std::span<const Check> kernel_checks() { return {}; }

}  // namespace gpuready
