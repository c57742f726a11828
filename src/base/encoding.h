#pragma once

#include <string>
#include <string_view>

namespace gpuready {

// A file as editors and shells save it (a byte order mark, UTF-16, CRLF), as UTF-8 with `\n` line ends.
std::string decode_text(std::string_view bytes);

std::string utf16_to_utf8(std::u16string_view text);

}  // namespace gpuready
