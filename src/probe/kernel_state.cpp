#include "probe/kernel_state.h"

namespace gpuready {

std::optional<KernelState> probe_kernel_state(const Files&, const Machine&) { return std::nullopt; }

}  // namespace gpuready
