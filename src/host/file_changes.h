#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/result.h"

// Changes to whole folders of the live machine. Links are never followed.
namespace gpuready {

Result<void> make_folders(const std::string& path);
// It is no error if nothing is there.
Result<void> remove_tree(const std::string& path);
bool remove_if_empty(const std::string& folder);
Result<void> rename_path(const std::string& from, const std::string& to);
// Lays a file or folder over `to`: as hard links, or as copies on a file system that has none.
Result<void> link_tree(const std::string& from, const std::string& to);

std::optional<std::uint64_t> free_bytes(const std::string& path);
// Without `.` and `..`, and with `/` between the parts. It goes by the text alone.
std::string normal_path(const std::string& path);

// Waits for the lock, which lasts until the result is dropped or this process dies. A child that outlives this process
// keeps it held, except on Windows, where none does.
Result<std::shared_ptr<void>> lock_file(const std::string& path, const std::function<void()>& before_waiting);

}  // namespace gpuready
