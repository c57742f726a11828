#pragma once

#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace gpuready {

// What failed, with the values seen, and one next step.
struct Error {
  std::string message;
  std::string hint;
};

template <class T>
using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> fail(std::string message, std::string hint = {}) {
  return tl::unexpected(Error{std::move(message), std::move(hint)});
}

inline tl::unexpected<Error> fail(Error error) { return tl::unexpected(std::move(error)); }

}  // namespace gpuready
