#include "app/doctor.h"

#include "app/plan.h"
#include "decide/diagnosis.h"

namespace gpuready {

Diagnosis diagnose_machine(const Catalog& catalog, const ExaminedMachine& machine) {
  return diagnose(catalog, machine, default_plan(catalog, machine));
}

Result<Diagnosis> run_doctor(const Session& session) {
  return session.examine().map(
      [&](const ExaminedMachine& machine) { return diagnose_machine(session.catalog(), machine); });
}

}  // namespace gpuready
