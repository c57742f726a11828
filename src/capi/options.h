#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/session.h"

namespace gpuready {

// The `name=value` texts of a C caller. Each is taken once, so that what is left over is a mistake.
class Options {
 public:
  explicit Options(const char* const* texts);

  std::vector<std::string> take_all(std::string_view name);
  // The last, if it was given more than once.
  std::optional<std::string> take(std::string_view name);
  // `name` alone means yes, as does any value but 0 and false.
  bool take_flag(std::string_view name);
  // Each `variable=NAME=value`; empty if there is none.
  std::optional<Variables> take_variables();
  // The options of every question.
  Sources take_sources();
  Result<void> check_none_left() const;

 private:
  std::vector<std::pair<std::string, std::string>> left_;
};

}  // namespace gpuready
