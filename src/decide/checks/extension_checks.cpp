#include "decide/checks/check.h"

namespace gpuready {

std::span<const Check> extension_checks() { return {}; }

}  // namespace gpuready
