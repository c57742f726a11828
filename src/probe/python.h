#pragma once

#include <optional>
#include <string>

#include "base/result.h"
#include "host/files.h"
#include "model/machine.h"

namespace gpuready {

// The environment that `named` (an interpreter or a folder, on the live machine) belongs to. With no name: the active
// virtual or conda environment, ./.venv, then the Python on PATH, if there is one. Python is never run.
Result<std::optional<PythonEnvironment>> probe_python(const Files& files, const Variables& variables,
                                                      const std::optional<std::string>& named);

}  // namespace gpuready
