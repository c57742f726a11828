#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gpuready {

// What the packages, the compilers and Windows bring besides torch's own code.
struct Setup {
  void fields(auto& /*visit*/) {}
};

}  // namespace gpuready
