#pragma once

#include <string>
#include <vector>

#include "host/files.h"
#include "model/machine.h"

namespace gpuready {

System probe_system(const Files& files, Os os);

// This process's variables that bear on GPUs, Python or ROCm. One that may hold a secret is never among them.
Variables probe_variables();

// The names of the user and of the machine, which a capture must not hold.
PrivateNames probe_private_names(const Files& files);

}  // namespace gpuready
