#pragma once

#include "app/install.h"

// What an install decides before it changes anything, and how it judges the result.
namespace gpuready {

// The environment to install into, which with `--venv` may be yet to be made.
struct Destination {
  std::string prefix;
  std::optional<std::string> interpreter;  // its own, or the one to make it with
  std::string python_version;
  bool exists = true;
  bool made_by_uv = false;
  bool externally_managed = false;
};

Destination find_destination(const Session& session, const InstallOptions& options);

// The best plan, then those on other channels that serve the same GPUs. Only the first may lack a build.
std::vector<Plan> plans_to_try(const Session& session, const InstallOptions& options, const Destination& destination);

// Whether the files of the installed torch show the planned kernels, or cannot say. An error if they show a wrong
// build.
Result<bool> confirm_build(const Session& session, const Plan& plan, const std::string& prefix);

}  // namespace gpuready
