#pragma once

#include <string>

#include "base/result.h"
#include "model/environment.h"
#include "model/software.h"
#include "model/start_hook.h"

// The .pth file that makes a Python apply `env` as it starts. The environment's `sites` must be its own folders.
namespace gpuready {

Result<StartHook> write_start_hook(const PythonEnvironment& python, const std::string& program);
Result<StartHook> remove_start_hook(const PythonEnvironment& python);

// What start_hook.py reads. Files from older releases stay in use, so this format cannot change.
std::string message_for_start_hook(const Environment& environment);

}  // namespace gpuready
