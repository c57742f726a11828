#pragma once

#include "host/files.h"
#include "model/linkage.h"
#include "model/machine.h"
#include "probe/python_layout.h"

namespace gpuready {

std::optional<Linkage> probe_linkage(const Files& files, const Machine& machine, const PythonLayout* python);

}  // namespace gpuready
