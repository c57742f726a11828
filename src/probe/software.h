#pragma once

#include <optional>
#include <string>

#include "base/result.h"
#include "model/machine.h"
#include "probe/gpu_code.h"

namespace gpuready {

// The Python environment (see locate_python) and its torch. With Reach::everything, every ROCm too; that adds to what
// the quick look gives and changes none of it, so a capture answers as the live machine does.
Result<Software> probe_software(const Files& files, const Variables& variables,
                                const std::optional<std::string>& named_python,
                                const std::optional<std::string>& torch_site, Reach reach);

}  // namespace gpuready
