#include "decide/checks/check.h"

namespace gpuready {

std::span<const Check> toolchain_checks() { return {}; }

}  // namespace gpuready
