#include "decide/checks/check.h"

namespace gpuready {

std::span<const Check> build_checks() { return {}; }

}  // namespace gpuready
