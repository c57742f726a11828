#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/gpu.h"

namespace gpuready {

struct VariableChange {
  std::string name;
  std::optional<std::string> value;  // nothing: unset it
  std::string reason;
};

// What to change in a process's environment before it imports torch.
struct Environment {
  std::vector<VariableChange> changes;
  std::vector<std::string> warnings;
  std::vector<Gpu> gpus;  // those that a ROCm build will then use: one for each of its devices, in order
};

}  // namespace gpuready
