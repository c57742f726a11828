#include "host/file_changes.h"

#include <filesystem>

#include "base/format.h"

#ifdef _WIN32
#include "host/win32.h"
#endif

namespace gpuready {
namespace {

namespace fs = std::filesystem;

fs::path native(const std::string& path) {
#ifdef _WIN32
  return system_path(path);
#else
  return path;
#endif
}

Result<void> attempt(std::string_view verb, const std::string& path, const std::function<void()>& change) {
  try {
    change();
    return {};
  } catch (const fs::filesystem_error& error) {
    return fail(sprint("cannot {} `{}`: {}", verb, path, error.code().message()));
  }
}

void lay_over(const fs::path& from, const fs::path& to) {
  const auto status = fs::symlink_status(from);
  if (!fs::exists(status)) return;
  if (fs::is_directory(status)) {
    fs::create_directories(to);
    for (const auto& entry : fs::directory_iterator(from)) lay_over(entry.path(), to / entry.path().filename());
    return;
  }
  std::error_code error;
  if (fs::equivalent(from, to, error)) return;
  fs::remove_all(to);
  if (fs::is_symlink(status)) return fs::copy_symlink(from, to);
  fs::create_hard_link(from, to, error);
  if (error) fs::copy_file(from, to);
}

}  // namespace

Result<void> make_folders(const std::string& path) {
  return attempt("create", path, [&] { fs::create_directories(native(path)); });
}

Result<void> remove_tree(const std::string& path) {
  return attempt("remove", path, [&] { fs::remove_all(native(path)); });
}

bool remove_if_empty(const std::string& folder) {
  std::error_code error;
  return fs::is_directory(fs::symlink_status(native(folder), error)) && fs::remove(native(folder), error);
}

Result<void> rename_path(const std::string& from, const std::string& to) {
  return attempt("rename", from, [&] { fs::rename(native(from), native(to)); });
}

Result<void> link_tree(const std::string& from, const std::string& to) {
  return attempt("write", to, [&] {
    if (!fs::exists(fs::symlink_status(native(from)))) return;
    fs::create_directories(native(to).parent_path());
    lay_over(native(from), native(to));
  });
}

std::optional<std::uint64_t> free_bytes(const std::string& path) {
  std::error_code error;
  const auto space = fs::space(native(path), error);
  return error || space.capacity == 0 ? std::nullopt : std::optional<std::uint64_t>(space.available);
}

std::string normal_path(const std::string& path) {
  const auto normal = fs::path(std::u8string(path.begin(), path.end())).lexically_normal().generic_u8string();
  return {normal.begin(), normal.end()};
}

}  // namespace gpuready
