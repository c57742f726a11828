#pragma once

#include <optional>
#include <string>
#include <vector>

#include "decide/kernels.h"
#include "model/machine.h"

// What an installed torch can run: from its files, and where they do not say, from the catalog by its version.
namespace gpuready {

RocmBuild rocm_build_of(const Catalog& catalog, const System& system, const TorchBuild& torch);

// Nothing, if neither the files nor the catalog know.
std::optional<std::vector<std::string>> targets_of(const Catalog& catalog, const System& system,
                                                   const TorchBuild& torch);

}  // namespace gpuready
