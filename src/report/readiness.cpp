#include "report/readiness.h"

#include "report/gpus.h"

namespace gpuready {

Json to_json(const Readiness& readiness) {
  return Json::object({{"state", readiness.state},
                       {"why", readiness.why.empty() ? Json() : readiness.why},
                       {"gpus", gpu_list(readiness.gpus)},
                       {"warnings", readiness.environment.warnings}});
}

}  // namespace gpuready
