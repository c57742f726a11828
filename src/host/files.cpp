#include "host/files.h"

namespace gpuready {

bool Files::is_file(const std::string& path) const {
  const auto found = status(path);
  return found && found->kind == FileKind::file;
}

bool Files::is_folder(const std::string& path) const {
  const auto found = status(path);
  return found && found->kind == FileKind::folder;
}

std::vector<std::string> Files::names_in(const std::string& path) const {
  auto entries = list(path);
  return entries ? std::move(*entries) : std::vector<std::string>();
}

}  // namespace gpuready
