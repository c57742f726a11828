#include "decide/checks/check.h"

namespace gpuready {

std::span<const Check> bus_checks() { return {}; }

}  // namespace gpuready
