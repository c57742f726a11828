#include "app/environment.h"

#include "app/plan.h"
#include "decide/environment.h"
#include "decide/gpus.h"

namespace gpuready {

Environment decide_environment(const Catalog& catalog, const Machine& machine, bool repair) {
  const auto plan = default_plan(catalog, machine);
  if (!plan.build) return {.warnings = {plan.build.error().message}};
  return environment_for(catalog, machine, identify_gpus(catalog, machine.hardware), *plan.build, repair);
}

Result<Environment> find_environment(const Session& session, bool repair) {
  return session.observe(Scope::software).map([&](const Machine& machine) {
    return decide_environment(session.catalog(), machine, repair);
  });
}

}  // namespace gpuready
