#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gpuready {

// A package that is built against one torch: torchvision, torchaudio or torch-directml.
struct Companion {
  std::string name;
  std::string version;
  std::optional<std::string> required_torch;  // a specifier, from its metadata
  bool bundles_cuda = false;

  void fields(auto& visit) {
    visit("name", name);
    visit("version", version);
    visit("required_torch", required_torch);
    visit("bundles_cuda", bundles_cuda);
  }
};

// An archive in torch/.kpack.
struct KernelPack {
  std::string path;
  std::string target;  // with features
  std::uint64_t bytes = 0;

  void fields(auto& visit) {
    visit("path", path);
    visit("target", target);
    visit("bytes", bytes);
  }
};

// What a ROCm torch has besides its own library.
struct TorchFiles {
  bool has_pack_folder = false;
  std::vector<KernelPack> packs;
  std::vector<std::string> attention_images;  // the groups, such as gfx110x
  std::optional<std::vector<std::string>> hipblaslt_targets;
  std::optional<bool> has_distributed;
  std::optional<std::string> profiler;  // librocprofiler-sdk in torch/lib

  void fields(auto& visit) {
    visit("has_pack_folder", has_pack_folder);
    visit("packs", packs);
    visit("attention_images", attention_images);
    visit("hipblaslt_targets", hipblaslt_targets);
    visit("has_distributed", has_distributed);
    visit("profiler", profiler);
  }
};

// A folder that a build may take for ROCm's.
struct BuildRoot {
  std::string path;
  std::string found_by;  // a variable's name, `torch` for AMD's pip packages, `PATH` or `default`
  bool has_hip_headers = false;
  bool has_thrust = false;

  void fields(auto& visit) {
    visit("path", path);
    visit("found_by", found_by);
    visit("has_hip_headers", has_hip_headers);
    visit("has_thrust", has_thrust);
  }
};

// The GCC whose C++ library clang takes: the newest.
struct Gcc {
  std::string folder;
  bool has_cxx_headers = false;

  void fields(auto& visit) {
    visit("folder", folder);
    visit("has_cxx_headers", has_cxx_headers);
  }
};

struct Toolchain {
  std::optional<Gcc> gcc;
  std::vector<BuildRoot> roots;         // in the order that torch's extension builder tries them, then HIP_PATH
  std::optional<BuildRoot> pip_root;    // the fullest that AMD's pip packages have
  std::optional<std::string> rocminfo;  // on PATH, or else in a ROCm
  bool rocminfo_on_path = false;

  void fields(auto& visit) {
    visit("gcc", gcc);
    visit("roots", roots);
    visit("pip_root", pip_root);
    visit("rocminfo", rocminfo);
    visit("rocminfo_on_path", rocminfo_on_path);
  }
};

struct WslSetup {
  // False under a sysroot that leaves the system's libraries out, where a missing one says nothing.
  bool shows_libraries = false;
  std::vector<std::string> native_runtimes;  // the copies of libhsa-runtime64 in torch/lib that are not for WSL
  std::optional<std::string> wsl_runtime;    // AMD's WSL build of it, in torch/lib or else in /opt/rocm
  bool wheel_has_rocdxg = false;

  void fields(auto& visit) {
    visit("shows_libraries", shows_libraries);
    visit("native_runtimes", native_runtimes);
    visit("wsl_runtime", wsl_runtime);
    visit("wheel_has_rocdxg", wheel_has_rocdxg);
  }
};

struct WindowsSetup {
  bool has_msvc_headers = false;
  bool has_sdk_headers = false;
  std::optional<bool> smart_app_control;    // whether it is enforcing
  std::optional<std::string> unsigned_dll;  // the first of ROCm's

  void fields(auto& visit) {
    visit("has_msvc_headers", has_msvc_headers);
    visit("has_sdk_headers", has_sdk_headers);
    visit("smart_app_control", smart_app_control);
    visit("unsigned_dll", unsigned_dll);
  }
};

// An entry of `[tool.uv.sources]` that ties torch or a Triton to an index.
struct Route {
  std::string package;
  std::uint64_t line = 0;
  bool listed = false;  // among the project's requirements
  bool index_is_explicit = false;
  bool index_is_official = false;  // one of pytorch.org's for releases, and no mirror
  // Each is kept only if it is made of common words, as it could name a company or a host.
  std::optional<std::string> index_name;
  std::optional<std::string> index_folder;  // the end of its URL, such as rocm6.2

  void fields(auto& visit) {
    visit("package", package);
    visit("line", line);
    visit("listed", listed);
    visit("index_is_explicit", index_is_explicit);
    visit("index_is_official", index_is_official);
    visit("index_name", index_name);
    visit("index_folder", index_folder);
  }
};

struct UvProject {
  std::string path;
  std::vector<Route> routes;

  void fields(auto& visit) {
    visit("path", path);
    visit("routes", routes);
  }
};

// What the packages, the compilers and Windows bring besides torch's own code.
struct Setup {
  std::vector<Companion> companions;
  TorchFiles torch_files;
  Toolchain toolchain;
  std::optional<WslSetup> wsl;
  std::optional<WindowsSetup> windows;
  std::optional<UvProject> project;

  void fields(auto& visit) {
    visit("companions", companions);
    visit("torch_files", torch_files);
    visit("toolchain", toolchain);
    visit("wsl", wsl);
    visit("windows", windows);
    visit("project", project);
  }
};

}  // namespace gpuready
