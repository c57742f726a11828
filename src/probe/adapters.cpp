#include "probe/adapters.h"

namespace gpuready {

void probe_adapters([[maybe_unused]] const Files& files, [[maybe_unused]] Os os, [[maybe_unused]] Hardware& hardware) {}

}  // namespace gpuready
