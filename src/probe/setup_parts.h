#pragma once

#include "model/machine.h"
#include "model/setup.h"
#include "probe/python_layout.h"

// The probes that `probe_setup` is made of, each in the file of its name. `python` and `torch` may be null.
namespace gpuready {

std::vector<Companion> probe_companions(const PythonLayout& python);
TorchFiles probe_torch_files(const PackageFolder& torch);
Toolchain probe_toolchain(const Files& files, const Machine& machine, const PythonLayout* python,
                          const PackageFolder* torch);
WslSetup probe_wsl_setup(const Files& files, const PackageFolder* torch);
WindowsSetup probe_windows_setup(const Files& files, const Machine& machine, const PackageFolder* torch);
// The pyproject.toml beside the environment, or else in the current folder.
std::optional<UvProject> probe_uv_project(const PythonLayout* python);

}  // namespace gpuready
