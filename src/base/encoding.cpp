#include "base/encoding.h"

#include <algorithm>
#include <optional>

#include "base/text.h"

namespace gpuready {
namespace {

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int trailing = 1 + static_cast<int>(code >= 0x800) + static_cast<int>(code >= 0x10000);
  text += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

}  // namespace

std::optional<ByteOrder> utf16_order(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return ByteOrder::little;
  if (bytes.starts_with("\xFE\xFF")) return ByteOrder::big;
  if (bytes.size() < 4) return std::nullopt;
  // Without a mark, two leading ASCII characters give it away.
  if (bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0) return ByteOrder::little;
  if (bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0 && bytes[3] != 0) return ByteOrder::big;
  return std::nullopt;
}

std::u16string code_units(std::string_view bytes, ByteOrder order) {
  std::u16string units;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const auto first = static_cast<unsigned char>(bytes[i]);
    const auto second = static_cast<unsigned char>(bytes[i + 1]);
    units += static_cast<char16_t>(order == ByteOrder::little ? second << 8 | first : first << 8 | second);
  }
  return units;
}

std::string utf16_to_utf8(std::u16string_view text) {
  const auto in_block = [](char32_t unit, char32_t start) { return unit >= start && unit < start + 0x400; };
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    char32_t code = text[i];
    if (in_block(code, 0xD800) && i + 1 < text.size() && in_block(text[i + 1], 0xDC00)) {
      code = 0x10000 + ((code - 0xD800) << 10) + (text[++i] - 0xDC00);
    } else if (in_block(code, 0xD800) || in_block(code, 0xDC00)) {
      code = 0xFFFD;
    }
    append_utf8(result, code);
  }
  return result;
}

std::string inside_fence(std::string text) {
  const auto opening = ("\n" + text).find("\n```");
  if (opening == std::string::npos) return text;
  const auto start = std::min(text.find('\n', opening), text.size());
  const auto lines_above = std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(start), '\n');
  return std::string(lines_above, '\n') + text.substr(start, text.find("\n```", start) - start);
}

std::string decode_text(std::string_view bytes) {
  const auto order = utf16_order(bytes);
  std::string text = order ? utf16_to_utf8(code_units(bytes, *order)) : std::string(bytes);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return has_text(text, "\r") ? replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n") : text;
}

}  // namespace gpuready
