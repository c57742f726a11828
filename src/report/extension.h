#pragma once

#include "model/extension.h"
#include "report/json.h"

namespace gpuready {

Json to_json(const ExtensionSetup& setup);

}  // namespace gpuready
