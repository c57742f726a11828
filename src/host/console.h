#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/process.h"

// Text to and from the person at the terminal, as UTF-8 on every system.
namespace gpuready {

// What follows the program's name, given the arguments of `main`.
std::vector<std::string> program_arguments(int count, char** words);

// At once and byte for byte. A failure shows in `std::ferror`.
void write_text(Stream stream, std::string_view text);

}  // namespace gpuready
