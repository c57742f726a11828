#pragma once

#include "app/session.h"
#include "model/metrics.h"

namespace gpuready {

Result<Metrics> gather_metrics(const Session& session);

}  // namespace gpuready
