#include <cstdio>

#include "host/console.h"

namespace gpuready {

std::vector<std::string> program_arguments(int count, char** words) { return {words + 1, words + count}; }

void write_text(Stream stream, std::string_view text) {
  std::FILE* file = stream == Stream::output ? stdout : stderr;
  std::fwrite(text.data(), 1, text.size(), file);
  std::fflush(file);
}

}  // namespace gpuready
