#pragma once

#include "host/files.h"
#include "model/machine.h"

namespace gpuready {

// Adds what the system's and the vendors' own interfaces report to what the kernel's files have shown.
void probe_adapters(const Files& files, Os os, Hardware& hardware);

// Adds what the same interfaces say of the memory in use.
void probe_adapter_use(Os os, const Hardware& hardware, MemoryUse& use);

}  // namespace gpuready
