#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gpuready {

// A file as editors and shells save it (a byte order mark, UTF-16, CRLF), as UTF-8 with `\n` line ends.
std::string decode_text(std::string_view bytes);

// What the first Markdown fence holds, on the lines where it stood; the whole text if there is no fence.
std::string inside_fence(std::string text);

enum class ByteOrder { little, big };

// From a file's first four bytes; empty if it is not UTF-16.
std::optional<ByteOrder> utf16_order(std::string_view bytes);
std::u16string code_units(std::string_view bytes, ByteOrder order);
std::string utf16_to_utf8(std::u16string_view text);

}  // namespace gpuready
