#include "decide/checks/check.h"

namespace gpuready {

std::span<const Check> override_checks() { return {}; }

}  // namespace gpuready
