#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace gpuready {

// A text file to edit, which goes back to disk in the form that it was saved in.
class SavedText {
 public:
  static Result<SavedText> decode(std::string_view bytes);
  std::string encode(std::string text) const;

  // UTF-8 with no byte order mark and with the file's own line ends. Unless it is empty, it ends with one.
  const std::string& text() const { return text_; }
  bool is_utf16() const { return encoding_ != Encoding::utf8; }

 private:
  enum class Encoding { utf8, utf16_little, utf16_big };

  std::string text_;
  Encoding encoding_ = Encoding::utf8;
  bool has_mark_ = false;
  bool lacks_final_line_end_ = false;
};

// That of the first line.
std::string_view line_end_of(std::string_view text);

}  // namespace gpuready
