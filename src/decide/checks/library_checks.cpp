#include "decide/checks/check.h"

namespace gpuready {

std::span<const Check> library_checks() { return {}; }

}  // namespace gpuready
