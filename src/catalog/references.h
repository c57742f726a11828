#pragma once

#include "base/result.h"
#include "catalog/catalog.h"

namespace gpuready {

// Checks what no single entry shows: that builds name channels and releases that exist, and that ids are unique.
Result<void> check_references(const Catalog& catalog);

}  // namespace gpuready
