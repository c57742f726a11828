#include "formats/saved_text.h"

#include "base/encoding.h"
#include "base/text.h"

namespace gpuready {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::string to_utf16(std::string_view text, bool little) {
  std::string bytes;
  const auto put = [&](char32_t unit) {
    bytes += static_cast<char>(little ? unit & 0xFF : unit >> 8);
    bytes += static_cast<char>(little ? unit >> 8 : unit & 0xFF);
  };
  for (std::size_t i = 0; i < text.size();) {
    char32_t code = static_cast<unsigned char>(text[i++]);
    int trailing = int{code >= 0xC0} + int{code >= 0xE0} + int{code >= 0xF0};
    if (trailing > 0) code &= 0x3FU >> trailing;
    for (; trailing > 0 && i < text.size(); --trailing) code = code << 6 | (text[i++] & 0x3FU);
    if (code >= 0x10000) put(0xD800 + ((code - 0x10000) >> 10));
    put(code >= 0x10000 ? 0xDC00 + (code & 0x3FF) : code);
  }
  return bytes;
}

}  // namespace

std::string_view line_end_of(std::string_view text) {
  const auto end = text.find('\n');
  if (end == std::string_view::npos) return has_text(text, "\r") ? "\r" : "\n";
  return text.substr(0, end).ends_with('\r') ? "\r\n" : "\n";
}

Result<SavedText> SavedText::decode(std::string_view bytes) {
  SavedText saved;
  const auto is_zero = [bytes](std::size_t i) { return i < bytes.size() && bytes[i] == 0; };
  if (bytes.starts_with("\xFF\xFE") || is_zero(1)) saved.encoding_ = Encoding::utf16_little;
  if (bytes.starts_with("\xFE\xFF") || is_zero(0)) saved.encoding_ = Encoding::utf16_big;
  auto& text = saved.text_;
  const auto order = saved.encoding_ == Encoding::utf16_little ? ByteOrder::little : ByteOrder::big;
  text = saved.is_utf16() ? utf16_to_utf8(code_units(bytes, order)) : std::string(bytes);
  saved.has_mark_ = text.starts_with(byte_order_mark);
  if (saved.has_mark_) text.erase(0, byte_order_mark.size());
  saved.lacks_final_line_end_ = !text.empty() && text.back() != line_end_of(text).back();
  if (saved.lacks_final_line_end_) text += line_end_of(text);
  if (text.find('\0') != std::string::npos || saved.encode(text) != bytes) {
    return fail("it is not text in UTF-8 or UTF-16", "save it as UTF-8");
  }
  return saved;
}

std::string SavedText::encode(std::string text) const {
  if (lacks_final_line_end_) text.resize(text.size() - line_end_of(text).size());
  if (has_mark_) text.insert(0, byte_order_mark);
  return is_utf16() ? to_utf16(text, encoding_ == Encoding::utf16_little) : text;
}

}  // namespace gpuready
