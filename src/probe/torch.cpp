#include "probe/torch.h"

#include "base/encoding.h"
#include "base/path.h"
#include "base/text.h"
#include "probe/attributes.h"

namespace gpuready {
namespace {

// The text that `name = '...'` or `name: Optional[str] = '...'` assigns; nothing for None.
std::optional<std::string> assigned_text(std::string_view source, std::string_view name) {
  for (const auto line : split(source, '\n')) {
    const auto [left, right] = split_once(line, '=');
    const auto value = trim(right);
    if (trim(split_once(left, ':').first) != name || !(value.starts_with('\'') || value.starts_with('"'))) continue;
    return as_word(split_once(value.substr(1), value.front()).first);
  }
  return std::nullopt;
}

}  // namespace

std::optional<TorchBuild> probe_torch(const Files& files, const std::string& folder) {
  const auto source = files.read(join_path(folder, "version.py")).map(decode_text);
  if (!source) return std::nullopt;
  TorchBuild torch{.folder = folder,
                   .version = assigned_text(*source, "__version__"),
                   .hip_version = assigned_text(*source, "hip"),
                   .cuda_version = assigned_text(*source, "cuda")};
  if (assigned_text(*source, "xpu") || has_text(torch.version.value_or(""), "+xpu")) torch.backend = Backend::xpu;
  if (torch.cuda_version) torch.backend = Backend::cuda;
  if (torch.hip_version) torch.backend = Backend::rocm;
  return torch;
}

}  // namespace gpuready
