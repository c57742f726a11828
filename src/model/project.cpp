#include "model/project.h"

#include <algorithm>

#include "base/lists.h"
#include "base/text.h"

namespace gpuready {
namespace {

bool is_name_character(char c) { return is_alphanumeric(c) || c == '-' || c == '_' || c == '.'; }

// A test of anything but the system counts as passed.
bool comparison_admits(std::string_view comparison, Os os) {
  if (!has_text(comparison, "sys_platform") && !has_text(comparison, "platform_system")) return true;
  const std::string_view system = os == Os::windows ? "win" : (os == Os::macos ? "darwin" : "linux");
  const auto text = replace_all(lower(comparison), "\"", "'");
  return has_text(text, "'" + std::string(system)) != (has_text(text, "!=") || has_text(text, "not in"));
}

}  // namespace

std::string normal_name(std::string_view name) {
  auto normal = lower(trim(name));
  std::replace_if(
      normal.begin(), normal.end(), [](char c) { return c == '_' || c == '.'; }, '-');
  return normal;
}

bool is_torch_package(std::string_view name) {
  return name == "torch" || name == "torchvision" || name == "torchaudio";
}

bool marker_admits(std::string_view marker, Os os) {
  const auto text = replace_all(replace_all(marker, " or ", "|"), " and ", "&");
  const auto alternatives = split(text, '|');
  return std::any_of(alternatives.begin(), alternatives.end(), [os](std::string_view alternative) {
    const auto tests = split(alternative, '&');
    return std::all_of(tests.begin(), tests.end(), [os](auto test) { return comparison_admits(test, os); });
  });
}

Requirement Requirement::parse(std::string_view text) {
  const auto [body, marker] = split_once(text, ';');
  auto rest = trim(body);
  const auto length =
      static_cast<std::size_t>(std::find_if_not(rest.begin(), rest.end(), is_name_character) - rest.begin());
  Requirement requirement{.name = normal_name(rest.substr(0, length)), .marker = std::string(trim(marker))};
  rest = trim(rest.substr(length));
  if (rest.starts_with('[')) {
    const auto [extras, after] = split_once(rest.substr(1), ']');
    for (const auto extra : split(extras, ',')) requirement.extras.push_back(normal_name(extra));
    rest = trim(after);
  }
  if (rest.starts_with('(') && rest.ends_with(')')) rest = trim(rest.substr(1, rest.size() - 2));
  if (!rest.empty() && !has_text("<>=!~@", rest.substr(0, 1))) return {};
  requirement.specifier = rest;
  return requirement;
}

std::string Requirement::str() const {
  return name + (extras.empty() ? "" : "[" + join(extras, ",") + "]") + specifier +
         (marker.empty() ? "" : "; " + marker);
}

const Extra* Project::find_extra(std::string_view name) const {
  return find_first(extras, [name](const Extra& extra) { return extra.name == name; });
}

const PackageIndex* Project::find_index(std::string_view name) const {
  return find_first(indexes, [name](const PackageIndex& index) { return !name.empty() && index.name == name; });
}

const PackageSource* Project::find_source(std::string_view package, std::string_view extra, Os os) const {
  return find_first(sources, [&](const PackageSource& source) {
    return source.package == package && source.extra == extra && marker_admits(source.marker, os);
  });
}

std::vector<Requirement> Project::requirements_with(std::string_view extra) const {
  auto all = dependencies;
  if (const auto* found = find_extra(extra)) append(all, found->requirements);
  return all;
}

}  // namespace gpuready
