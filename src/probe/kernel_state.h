#pragma once

#include "host/files.h"
#include "model/kernel_state.h"
#include "model/machine.h"

namespace gpuready {

std::optional<KernelState> probe_kernel_state(const Files& files, const Machine& machine);

}  // namespace gpuready
