#include "app/overrides.h"

#include "model/target.h"

namespace gpuready {

std::map<std::string, std::string> working_overrides(const Session& session) {
  std::map<std::string, std::string> values;
  for (const auto& entry : session.catalog().overrides) {
    const auto stand_in = GfxVersion::from_target(entry.run_as);
    if (entry.grade != Grade::works || !stand_in) continue;
    for (const auto target : entry.targets) values.emplace(target, stand_in->override_value());
  }
  return values;
}

}  // namespace gpuready
