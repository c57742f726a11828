#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/plan.h"
#include "model/project.h"

namespace gpuready {

struct ExtraBuild {
  PlannedBuild build;
  bool for_every_chip = false;
};

// Chooses the build for each extra of a project: for the named GPUs, else this machine's, else any. Throws Stop.
class ExtraBuilds {
 public:
  ExtraBuilds(const Session& session, const PlanOptions& options, Os os, const Project& project);

  // From this channel, or with none, the best.
  Result<ExtraBuild> choose(Backend backend, const Channel* channel) const;
  bool has_named_gpu(Backend backend) const;

 private:
  std::vector<std::string> targets_for(Backend backend) const;
  std::optional<std::string> torch_range(Backend backend) const;
  Result<PlannedBuild> plan_build(Backend backend, const PlanOptions& request) const;
  Result<PlannedBuild> plan_for_project(Backend backend, PlanOptions request) const;

  const Session& session_;
  const PlanOptions& options_;
  Os os_;
  const Project& project_;
  std::vector<Gpu> gpus_;
};

// Nothing if the project takes any Python.
std::optional<std::string> oldest_python(const Project& project);

}  // namespace gpuready
