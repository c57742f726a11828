#include "report/extension.h"

namespace gpuready {

Json to_json(const ExtensionSetup& setup) {
  const auto rejected_json = [](const RejectedTarget& each) {
    return Json::object({{"target", each.target}, {"by", each.by}, {"why", each.why}});
  };
  const auto& targets = setup.targets;
  const auto failure =
      targets ? Json() : Json::object({{"message", targets.error().message}, {"hint", targets.error().hint}});
  return Json::object({{"rocm_home", setup.rocm ? Json(setup.rocm->home) : Json()},
                       {"rocm_version", setup.rocm_version},
                       {"rocm_is_known", setup.rocm_is_known},
                       {"source", setup.source},
                       {"wanted", setup.wanted},
                       {"rejected", Json::list(setup.rejected, rejected_json)},
                       {"targets", targets ? Json(*targets) : Json::list()},
                       {"failure", failure},
                       {"warnings", setup.warnings}});
}

}  // namespace gpuready
