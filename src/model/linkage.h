#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gpuready {

// What the native libraries of torch and its extensions need, and where the loader will find it.
struct Linkage {
  void fields(auto& /*visit*/) {}
};

}  // namespace gpuready
