#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/platform.h"

// What a Python project says about where its torch comes from. Names of packages and extras are normalised.
namespace gpuready {

// `name[extras]specifier; marker`
struct Requirement {
  std::string name;
  std::vector<std::string> extras;
  std::string specifier;  // or `@ URL`
  std::string marker;

  // The name is empty if the text is no requirement.
  static Requirement parse(std::string_view text);
  std::string str() const;
  bool is_url() const { return specifier.starts_with('@'); }
};

std::string normal_name(std::string_view name);
// torch, torchvision and torchaudio, which are built for one backend each.
bool is_torch_package(std::string_view name);
// False only where the marker's tests of the system rule this one out.
bool marker_admits(std::string_view marker, Os os);

struct Extra {
  std::string name;
  std::vector<Requirement> requirements;
};

struct PackageIndex {
  std::string name;
  std::string url;
  bool is_explicit = false;
};

struct PackageSource {
  std::string package;
  std::string index;  // empty for a URL, a path or a repository
  std::string extra;  // empty: for all
  std::string marker;
  std::size_t position = 0;  // among the package's sources
  std::size_t line = 0;
};

struct Project {
  std::string requires_python;
  std::vector<Requirement> dependencies;
  std::vector<Extra> extras;
  std::vector<PackageIndex> indexes;
  std::vector<PackageSource> sources;
  std::vector<std::vector<std::string>> conflicts;

  // These give null where there is none.
  const Extra* find_extra(std::string_view name) const;
  const PackageIndex* find_index(std::string_view name) const;
  const PackageSource* find_source(std::string_view package, std::string_view extra, Os os) const;
  // What `--extra` installs, the project's own dependencies included.
  std::vector<Requirement> requirements_with(std::string_view extra) const;
};

// An extra as it has to be written.
struct Wiring {
  std::string extra;
  PackageIndex index;
  std::vector<Requirement> requirements;  // all from that index
};

struct ExtraProblem {
  std::string extra;
  std::string why;
};

// The answer of `gpuready pyproject`.
struct ProjectReport {
  struct Build {
    std::string extra;
    std::string channel;
    std::string torch_version;
    std::vector<std::string> targets;
  };

  std::string path;
  bool checked = false;
  bool changed = false;
  std::vector<Build> builds;
  std::vector<ExtraProblem> problems;
  std::vector<std::string> warnings;
};

}  // namespace gpuready
