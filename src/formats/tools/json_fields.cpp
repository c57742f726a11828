#include "formats/tools/json_fields.h"

#include <nlohmann/json.hpp>
#include <sstream>

namespace gpuready::tools {
namespace {

constexpr std::size_t longest_path = 256;

class Flattener final : public nlohmann::json::json_sax_t {
 public:
  std::vector<JsonField> fields;

  bool null() override { return add(""); }
  bool boolean(bool /*value*/) override { return add(""); }
  bool binary(binary_t& /*value*/) override { return add(""); }
  bool number_integer(number_integer_t value) override { return add(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override { return add(text); }
  bool string(string_t& value) override { return add(value); }
  bool start_object(std::size_t /*size*/) override { return enter(false); }
  bool start_array(std::size_t /*size*/) override { return enter(true); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }
  bool key(string_t& name) override {
    key_ = lower(name);
    return true;
  }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  struct Level {
    std::string path;
    bool is_array = false;
    std::size_t count = 0;
  };

  std::string next_path() {
    if (levels_.empty()) return {};
    auto& level = levels_.back();
    return level.path + "/" + (level.is_array ? std::to_string(level.count++) : key_);
  }
  bool add(std::string value) {
    auto path = next_path();
    // The tools keep nothing of use in lists of plain values.
    if (!levels_.empty() && !levels_.back().is_array) fields.push_back({std::move(path), std::move(value)});
    return true;
  }
  bool enter(bool is_array) {
    levels_.push_back({next_path(), is_array});
    return levels_.back().path.size() <= longest_path;
  }
  bool leave() {
    levels_.pop_back();
    return true;
  }

  std::vector<Level> levels_;
  std::string key_;
};

}  // namespace

std::vector<std::vector<JsonField>> json_documents(const std::string& text) {
  std::vector<std::vector<JsonField>> documents;
  std::istringstream stream(text);
  for (std::string rest_of_line; stream; std::getline(stream, rest_of_line)) {
    if (stream.peek() != '{' && stream.peek() != '[') continue;
    Flattener flattener;
    nlohmann::json::sax_parse(stream, &flattener, nlohmann::json::input_format_t::json, false);
    if (!flattener.fields.empty()) documents.push_back(std::move(flattener.fields));
    // A mistake may show only at the line's end, which the parser has then taken.
    if (!stream.eof()) stream.unget();
  }
  return documents;
}

}  // namespace gpuready::tools
