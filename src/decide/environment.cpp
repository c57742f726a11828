#include "decide/environment.h"

#include "base/lists.h"
#include "decide/device_choice.h"
#include "decide/overrides.h"
#include "decide/tuning.h"
#include "decide/wsl.h"

namespace gpuready {

Environment environment_for(const Catalog& catalog, const Machine& machine, std::span<const Gpu> gpus, RocmBuild build,
                            bool repair) {
  Draft draft(catalog, machine, gpus, std::move(build), repair);
  review_device_lists(draft);
  review_overrides(draft);
  if (draft.uses_kfd()) add_overrides(draft);
  if (machine.system.os == Os::wsl) enable_dxg(draft);
  std::vector<std::string> targets;
  std::vector<Gpu> in_use;
  for (const auto& device : choose_devices(draft)) {
    add_once(targets, *device.target);
    in_use.push_back(draft.gpu_of(device));
  }
  tune_libraries(draft, targets);
  auto environment = std::move(draft).finish();
  environment.gpus = std::move(in_use);
  return environment;
}

Environment environment_for(const Catalog& catalog, const Machine& machine, std::span<const Gpu> gpus,
                            const PlannedBuild& build, bool repair) {
  if (build.backend != Backend::rocm) return {};
  return environment_for(catalog, machine, gpus,
                         RocmBuild{.parts = {build.targets},
                                   .rocm = Version::parse(build.rocm_version.value_or("")),
                                   .aotriton = Version::parse(build.aotriton_version.value_or(""))},
                         repair);
}

}  // namespace gpuready
