#include "decide/checks/settings.h"

#include "base/lists.h"
#include "decide/checks/fixes.h"

namespace gpuready {

const Objection* objection_of(const Facts& facts, Harm harm) {
  return find_first(facts.repaired.objections, [harm](const Objection& each) { return each.harm == harm; });
}

const VariableChange* repair_of(const Facts& facts, std::string_view name) {
  return find_first(facts.repaired.changes, [name](const VariableChange& each) { return each.name == name; });
}

Finding finding_for(const Facts& facts, const Objection& objection, Fix fix) {
  return {.severity = objection.works_anyway ? Severity::info : Severity::error,
          .summary = objection.complaint,
          .evidence = variable_evidence(facts, objection.variable),
          .fix = std::move(fix)};
}

const Gpu& gpu_of(const Facts& facts, const RuntimeDevice& device) {
  static const Gpu unidentified;
  const auto* gpu = find_first(facts.amd_gpus, [&](const Gpu& each) {
    return device.pci_address ? each.pci_address == device.pci_address : each.target == device.own_target;
  });
  return gpu != nullptr ? *gpu : unidentified;
}

}  // namespace gpuready
