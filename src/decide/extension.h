#pragma once

#include "catalog/catalog.h"
#include "model/environment.h"
#include "model/extension.h"
#include "model/machine.h"

namespace gpuready {

// docs/extensions.md gives the rules.
ExtensionSetup set_up_extension(const Catalog& catalog, const Machine& machine, const ExtensionRequest& request);

// The variables that point a build at that ROCm and those targets. It fails where there is no ROCm to build with.
Result<Environment> build_variables(const ExtensionSetup& setup);

}  // namespace gpuready
