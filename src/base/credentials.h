#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpuready {

// The `user:password` or token of each URL in the text.
std::vector<std::string> logins_in(std::string_view text);

// Whether a password holds a bare `/`, which makes the rest of it look like a path.
bool has_broken_login(std::string_view url);

// Hides the login of any URL, and the secrets that it has learnt wherever they stand.
class Redactor {
 public:
  void learn(std::string_view url);
  std::string operator()(std::string_view text) const;

 private:
  std::vector<std::string> secrets_;
};

// For an absolute path with `/` between its parts.
std::string file_url(std::string_view path);

}  // namespace gpuready
