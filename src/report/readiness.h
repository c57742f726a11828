#pragma once

#include "model/readiness.h"
#include "report/json.h"

namespace gpuready {

Json to_json(const Readiness& readiness);

}  // namespace gpuready
