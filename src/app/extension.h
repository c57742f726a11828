#pragma once

#include "app/session.h"
#include "model/environment.h"
#include "model/extension.h"

namespace gpuready {

Result<ExtensionSetup> find_extension_setup(const Session& session, const ExtensionRequest& request);

// What `inspect --shell` exports. The outer error is bad input; the inner one is a machine with no ROCm to build with.
Result<Result<Environment>> find_build_variables(const Session& session);

}  // namespace gpuready
