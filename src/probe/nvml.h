#pragma once

#include <memory>
#include <vector>

#include "model/machine.h"
#include "probe/meter.h"

// This machine's NVIDIA GPUs, through the management library that comes with their driver.
namespace gpuready {

constexpr std::string_view nvml_source = "nvml";

// Adds an adapter for each GPU that answers, and the first error. Without the library it adds nothing.
void probe_nvml(Os os, Hardware& hardware);

std::vector<AdapterUse> probe_nvml_use(Os os);

// Null where the library does not list the GPU or its MIG instance.
std::unique_ptr<Meter> open_nvml_memory(Os os, const DevicePlace& place);

}  // namespace gpuready
