#pragma once

#include <cstdint>
#include <string>

namespace gpuready {

// A line of a start-up file that sets one of the variables that bear on GPUs.
struct Assignment {
  std::string name;
  std::string path;
  std::uint32_t line = 0;
  bool exported = true;  // whether the programs that the shell starts get it
  bool alone = true;     // whether the line does nothing else, so that it can be commented out

  void fields(auto& visit) {
    visit("name", name);
    visit("path", path);
    visit("line", line);
    visit("exported", exported);
    visit("alone", alone);
  }
};

}  // namespace gpuready
