#pragma once

#include "host/files.h"
#include "model/kernel_state.h"

namespace gpuready {

// What modprobe.d and the kernel's command line say of GPUs. Other words, which may name disks and hosts, are dropped.
void probe_kernel_settings(const Files& files, KernelState& state);

}  // namespace gpuready
