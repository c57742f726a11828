#include "formats/log_reader.h"

#include <algorithm>

#include "base/text.h"

namespace gpuready {
namespace {

// Most bytes: those that stand for themselves wherever they are, outside an escape.
bool is_plain(char c) { return static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\' && c != '\x7f'; }

// Only there is a backslash an escape: elsewhere `\rocblas` and `\torch` are folders.
bool opens_json_string(std::string_view before) {
  if (before.size() < 16 && (trim(before).empty() || trim(before) == ",")) return true;
  if (before.ends_with(' ')) before.remove_suffix(1);
  return before.ends_with("\":") || before.ends_with(":[") || before.ends_with(": [") || before == "[";
}

std::string unescaped(std::string_view escape) {
  switch (escape[1]) {
    case 'n':
    case 'r':
      return "\n";
    case 't':
      return "\t";
    case '"':
    case '/':
    case '\\':
      return std::string(escape.substr(1));
    default:
      const auto unit = parse_number<std::uint16_t>(escape.substr(2), 16);
      return unit ? utf16_to_utf8(std::u16string(1, *unit)) : std::string(escape);
  }
}

}  // namespace

void LogReader::read(std::string_view bytes) {
  constexpr std::size_t step = 16384;
  for (std::size_t at = 0; at < bytes.size(); at += step) {
    undecoded_ += bytes.substr(at, step);
    if (knows_encoding_ || undecoded_.size() >= 4) decode(false);
  }
}

void LogReader::finish() {
  decode(true);
  end_line();
}

void LogReader::decode(bool is_last) {
  if (!knows_encoding_) {
    knows_encoding_ = true;
    utf16_ = utf16_order(undecoded_);
    if (undecoded_.starts_with("\xEF\xBB\xBF")) {
      undecoded_.erase(0, 3);
    } else if (undecoded_.starts_with("\xFF\xFE") || undecoded_.starts_with("\xFE\xFF")) {
      undecoded_.erase(0, 2);
    }
  }
  if (!utf16_) {
    // UTF-16 further down, as PowerShell appends it, still reads well, because NULs are dropped.
    read_text(undecoded_);
    undecoded_.clear();
    return;
  }
  auto units = code_units(undecoded_, *utf16_);
  const bool ends_in_half_a_pair = !units.empty() && (units.back() & 0xFC00) == 0xD800;
  if (ends_in_half_a_pair && !is_last) units.pop_back();
  undecoded_.erase(0, 2 * units.size());
  read_text(utf16_to_utf8(units));
}

void LogReader::read_text(std::string_view text) {
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    if (escape_ == Escape::none && json_escape_.empty()) {
      const char* start = at;
      const char* limit = at + std::min<std::size_t>(end - at, longest_line - line_.size());
      while (at != limit && is_plain(*at)) ++at;
      line_.append(start, at - start);
      if (at == end) return;
    }
    const char c = *at++;
    if (c == '\n') {
      json_escape_.clear();
      in_json_ = false;
      show(c);
      ++number_;
    } else if (c != '\0') {
      unquote(c);
    }
  }
}

void LogReader::unquote(char c) {
  if (json_escape_.empty() && (c != '\\' || !in_json_)) {
    const bool closes = c == '"' && in_json_;
    if (c == '"') in_json_ = !in_json_ && opens_json_string(line_);
    show(c);
    // The members that follow are no part of the message.
    if (closes && has_text(line_, "\":")) end_line();
    return;
  }
  json_escape_ += c;
  if (json_escape_.size() < (json_escape_.starts_with("\\u") ? 6U : 2U)) return;
  for (const char each : unescaped(json_escape_)) show(each);
  json_escape_.clear();
}

void LogReader::show(char c) {
  if (c == '\n' || c == '\r') {
    escape_ = Escape::none;
    end_line();
  } else if (c == '\x1b') {
    escape_ = Escape::begun;
  } else if (escape_ != Escape::none) {
    skip_escape(c);
  } else if (c == '\t' || (static_cast<unsigned char>(c) >= ' ' && c != '\x7f')) {
    if (line_.size() == longest_line) end_line();
    line_ += c == '\t' ? ' ' : c;
  }
}

// ECMA-48: `ESC [ parameters letter`, `ESC ] text BEL` (or `ESC \`), and `ESC intermediates letter`.
void LogReader::skip_escape(char c) {
  if (escape_ == Escape::begun && (c == '[' || c == ']')) {
    escape_ = c == '[' ? Escape::sequence : Escape::title;
  } else if (escape_ == Escape::title ? c == '\a' : c >= (escape_ == Escape::sequence ? '@' : '0')) {
    escape_ = Escape::none;
  }
}

void LogReader::end_line() {
  if (!line_.empty()) take_(line_, number_);
  line_.clear();
}

}  // namespace gpuready
