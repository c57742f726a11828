#pragma once

#include <optional>
#include <string>
#include <vector>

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
};

}  // namespace gpuready
