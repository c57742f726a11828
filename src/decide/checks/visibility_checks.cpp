#include "decide/checks/check.h"

namespace gpuready {

std::span<const Check> visibility_checks() { return {}; }

}  // namespace gpuready
