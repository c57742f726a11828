#pragma once

#include <string_view>

#include "capi/answer.h"
#include "capi/options.h"

namespace gpuready {

Answer ask(std::string_view question, Options options);

}  // namespace gpuready
