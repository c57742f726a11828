#pragma once

#include "app/session.h"
#include "model/environment.h"

namespace gpuready {

Environment decide_environment(const Catalog& catalog, const Machine& machine, bool repair);

Result<Environment> find_environment(const Session& session, bool repair);

}  // namespace gpuready
