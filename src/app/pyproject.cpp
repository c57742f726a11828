#include "app/pyproject.h"

#include <algorithm>

#include "app/project_edits.h"
#include "base/format.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/saved_text.h"
#include "host/user_files.h"

namespace gpuready {
namespace {

constexpr std::size_t largest_file = 1 << 20;

// No message shows the URL, which may hold a secret.
Result<void> check_index_url(std::string_view url) {
  const auto is_plain = [](char c) { return is_alphanumeric(c) || has_text("-._~:/+%[]", {&c, 1}); };
  if (has_text(url, "@") || has_text(url, "?")) {
    return fail("`--index-url` holds credentials or a query, which would be written to the file",
                "give the bare URL, and keep the credentials in .netrc or in uv's UV_INDEX_<NAME>_PASSWORD");
  }
  const bool has_scheme = url.starts_with("https://") || url.starts_with("http://") || url.starts_with("file://");
  if (has_scheme && std::all_of(url.begin(), url.end(), is_plain)) return {};
  return fail("`--index-url` is not a URL",
              "it starts with https://, http:// or file://, and other signs are percent-encoded");
}

}  // namespace

Result<ProjectReport> update_project(const Session& session, const ProjectOptions& options) {
  if (options.index_url) {
    if (const auto valid = check_index_url(*options.index_url); !valid) return fail(valid.error());
  }
  const Files live;
  auto path = options.file.value_or("pyproject.toml");
  if (live.is_folder(path)) path = join_path(path, "pyproject.toml");
  const bool is_requirements = lower(path).ends_with(".txt") || lower(path).ends_with(".in");
  const bool exists = live.exists(path);
  if (path == "-" || (exists && !live.is_file(path))) return fail(sprint("`{}` is not a file", printable(path)));
  const auto bytes = is_requirements && !exists && !options.check ? std::string() : read_input(path, largest_file);
  if (!bytes) return fail(bytes.error());

  ProjectReport report{.path = path, .checked = options.check};
  const auto saved = SavedText::decode(*bytes);
  const auto edit = is_requirements ? edit_requirements : edit_extras;
  const auto text = saved.and_then([&](const SavedText& file) { return edit(session, options, file.text(), report); });
  if (!text) return fail(sprint("{}: {}", printable(path), text.error().message), text.error().hint);
  if (saved->is_utf16() && !is_requirements)
    report.warnings.emplace_back("the file is in UTF-16, which uv cannot read: save it as UTF-8");
  report.changed = !options.check && *text != saved->text();
  if (!report.changed) return report;
  return write_atomically(path, saved->encode(*text)).map([&report] { return report; });
}

}  // namespace gpuready
