#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/platform.h"

// The software half of a Machine.
namespace gpuready {

struct TorchBuild {
  std::string folder;
  std::optional<std::string> version;
  Backend backend = Backend::cpu;
  std::optional<std::string> hip_version;
  std::optional<std::string> rocm_version;
  std::optional<std::string> cuda_version;
  std::optional<std::string> aotriton_version;
  // What torch's own kernels and rocBLAS's are there for, with features. Empty is not the same as unknown.
  std::optional<std::vector<std::string>> targets;
  std::optional<std::vector<std::string>> rocblas_targets;
  // The version of the HIP runtime that it will load, as a ROCm version.
  std::optional<std::string> runtime_version;

  void fields(auto& visit) {
    visit("folder", folder);
    visit("version", version);
    visit("backend", backend);
    visit("hip_version", hip_version);
    visit("rocm_version", rocm_version);
    visit("cuda_version", cuda_version);
    visit("aotriton_version", aotriton_version);
    visit("targets", targets);
    visit("rocblas_targets", rocblas_targets);
    visit("runtime_version", runtime_version);
  }
};

enum class PythonKind { system, venv, uv, conda };
constexpr auto enum_names(PythonKind /*unused*/) { return names("system", "venv", "uv", "conda"); }

struct PythonEnvironment {
  std::string prefix;
  std::optional<std::string> executable;
  std::optional<std::string> version;
  PythonKind kind = PythonKind::system;
  // Whether a bare `pip` or `python` in the user's shell means this environment.
  bool active = false;
  std::optional<TorchBuild> torch;

  void fields(auto& visit) {
    visit("prefix", prefix);
    visit("executable", executable);
    visit("version", version);
    visit("kind", kind);
    visit("active", active);
    visit("torch", torch);
  }
};

struct Software {
  std::optional<PythonEnvironment> python;

  void fields(auto& visit) { visit("python", python); }
};

}  // namespace gpuready
