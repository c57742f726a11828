#include "probe/setup.h"

#include "probe/setup_parts.h"

namespace gpuready {

std::optional<Setup> probe_setup(const Files& files, const Machine& machine, const PythonLayout* python) {
  const bool is_rocm = python != nullptr && machine.torch() != nullptr && machine.torch()->backend == Backend::rocm;
  const auto package = is_rocm ? find_package(python->sites, "torch", "version.py") : std::nullopt;
  const auto* torch = package ? &*package : nullptr;

  Setup setup{.toolchain = probe_toolchain(files, machine, python, torch), .project = probe_uv_project(python)};
  if (python != nullptr) setup.companions = probe_companions(*python);
  if (torch != nullptr) setup.torch_files = probe_torch_files(*torch);
  if (machine.system.os == Os::wsl) setup.wsl = probe_wsl_setup(files, torch);
  if (machine.system.os == Os::windows || (torch != nullptr && torch->files.exists(torch->path + "/lib/torch_hip.dll")))
    setup.windows = probe_windows_setup(files, machine, torch);
  return setup;
}

}  // namespace gpuready
