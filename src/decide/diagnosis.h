#pragma once

#include <vector>

#include "decide/checks/check.h"

namespace gpuready {

// In the order in which findings of one severity are listed: from the kernel up to torch's settings.
std::vector<Check> all_checks();

Diagnosis diagnose(const Catalog& catalog, const ExaminedMachine& machine, const Plan& plan);

}  // namespace gpuready
