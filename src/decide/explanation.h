#pragma once

#include <vector>

#include "catalog/catalog.h"
#include "decide/log_matcher.h"
#include "model/explanation.h"
#include "model/machine.h"

namespace gpuready {

// The causes of what was sighted, each once, the likeliest first. The machine may be an empty one.
std::vector<Match> rank_causes(const Catalog& catalog, std::vector<Sighting> sightings, const Machine& machine,
                               const Diagnosis& diagnosis);

}  // namespace gpuready
