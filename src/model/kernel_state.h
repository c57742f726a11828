#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gpuready {

// How Linux was started, what it loaded, and whom its device nodes admit.
struct KernelState {
  void fields(auto& /*visit*/) {}
};

}  // namespace gpuready
