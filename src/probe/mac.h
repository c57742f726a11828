#pragma once

#include <memory>
#include <string>

#include "host/files.h"
#include "host/mac.h"
#include "model/machine.h"
#include "probe/meter.h"

namespace gpuready {

// The arch is the processor's, also under Rosetta.
void probe_mac_system(const MacCalls& mac, System& system);

// These give nothing on an Intel Mac.
std::optional<Adapter> probe_apple_gpu(const MacCalls& mac);
std::optional<AdapterUse> probe_apple_use(const MacCalls& mac);
std::unique_ptr<Meter> open_apple_memory(const MacCalls& mac);

// What a program runs as when this process starts it.
std::optional<Arch> probe_program_arch(const MacCalls& mac, const Files& files, const std::string& path);

}  // namespace gpuready
