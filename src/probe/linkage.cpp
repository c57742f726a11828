#include "probe/linkage.h"

namespace gpuready {

std::optional<Linkage> probe_linkage(const Files&, const Machine&, const PythonLayout*) { return std::nullopt; }

}  // namespace gpuready
