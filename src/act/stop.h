#pragma once

#include <type_traits>

#include "base/result.h"

namespace gpuready {

// Thrown by any step of a long change, such as an install, and caught once, where the change is taken back.
struct Stop {
  Error error;
};

template <class T>
T or_stop(Result<T> result) {
  if (!result) throw Stop{result.error()};
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace gpuready
