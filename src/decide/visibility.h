#pragma once

#include <string>
#include <string_view>

#include "catalog/catalog.h"
#include "model/machine.h"
#include "model/visibility.h"

namespace gpuready {

constexpr std::string_view override_variable = "HSA_OVERRIDE_GFX_VERSION";
std::string override_variable_for(std::uint32_t runtime_node);

// The devices that this ROCm runtime shows on Linux under these variables; docs/visibility.md gives the rules.
Visibility predict_visibility(const Catalog& catalog, const Runtime& runtime, const Hardware& hardware,
                              const Variables& variables);

}  // namespace gpuready
