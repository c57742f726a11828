#include "probe/start_files.h"

namespace gpuready {

std::vector<Assignment> probe_assignments(const Files&, const Machine&, const PythonLayout*) { return {}; }

}  // namespace gpuready
