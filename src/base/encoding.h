#pragma once

#include <string>
#include <string_view>

namespace gpuready {

// A file as editors and shells save it (a byte order mark, UTF-16, CRLF), as UTF-8 with `\n` line ends.
std::string decode_text(std::string_view bytes);

// What the first Markdown fence holds, on the lines where it stood; the whole text if there is no fence.
std::string inside_fence(std::string text);

std::string utf16_to_utf8(std::u16string_view text);

}  // namespace gpuready
