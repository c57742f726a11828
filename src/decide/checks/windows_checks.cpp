#include "decide/checks/check.h"

namespace gpuready {

std::span<const Check> windows_checks() { return {}; }

}  // namespace gpuready
