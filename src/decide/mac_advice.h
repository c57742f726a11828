#pragma once

#include "catalog/catalog.h"
#include "model/machine.h"
#include "model/plan.h"

namespace gpuready {

// Adds what an MPS build needs of macOS and of the Python.
void add_mac_advice(const Catalog& catalog, const Machine& machine, Plan& plan);

}  // namespace gpuready
