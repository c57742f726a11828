#include "decide/checks/check.h"

namespace gpuready {

std::span<const Check> driver_checks() { return {}; }

}  // namespace gpuready
