#pragma once

#include "model/finding.h"
#include "model/memory.h"

namespace gpuready {

// The answer of `memory --prometheus`.
struct Metrics {
  MemoryReport memory;
  Diagnosis diagnosis;
};

}  // namespace gpuready
