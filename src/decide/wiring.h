#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/version.h"
#include "catalog/catalog.h"
#include "model/plan.h"
#include "model/project.h"

// How a planned build is written into a project's files.
namespace gpuready {

std::string index_name(const Channel& channel);
// The channel that an index is or mirrors; null if nothing shows it.
const Channel* channel_of(const Catalog& catalog, const PackageIndex& index);

// Only the plan's packages, by versions that no other index has.
std::vector<Requirement> exact_requirements(const Catalog& catalog, const PlannedBuild& build, Os os);

// With the packages that torch needs from the same index: uv looks there only for those that the project names.
Wiring wiring_for(const Catalog& catalog, const PlannedBuild& build, Os os, bool for_every_chip);

// The Triton that a ROCm or XPU torch of pytorch.org needs from its own index, by its present name or its old one.
std::string triton_package(Backend backend, bool old_name);
bool has_old_triton_name(const Version& torch);

// What torch needs from AMD's indexes for one chip.
std::vector<std::string> device_packages(std::string_view target, std::string_view rocm_version);

}  // namespace gpuready
