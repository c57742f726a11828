#pragma once

#include "host/files.h"
#include "model/machine.h"
#include "model/setup.h"
#include "probe/python_layout.h"

namespace gpuready {

std::optional<Setup> probe_setup(const Files& files, const Machine& machine, const PythonLayout* python);

}  // namespace gpuready
