#include "probe/setup.h"

namespace gpuready {

std::optional<Setup> probe_setup(const Files&, const Machine&, const PythonLayout*) { return std::nullopt; }

}  // namespace gpuready
