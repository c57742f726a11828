#include "report/targets.h"

#include <map>

#include "base/format.h"
#include "base/text.h"

namespace gpuready {
namespace {

// A folder of rocBLAS kernels has thousands of files.
constexpr std::size_t most_shown = 8;

std::string heading_for(const FileTargets& file) {
  if (!file.targets.empty()) return join(file.targets, " ");
  return file.split ? "Code split off into kpack archives, which come in the device packages" : "No GPU code";
}

}  // namespace

Json to_json(const GpuCode& code) {
  const auto file_json = [](const FileTargets& file) {
    return Json::object({{"path", file.path}, {"targets", file.targets}, {"split", file.split}});
  };
  return Json::object({{"targets", code.targets}, {"files", Json::list(code.files, file_json)}});
}

std::string to_text(const GpuCode& code, const Style& style) {
  auto text = code.targets.empty() ? "No AMD GPU code was found.\n" : style.item("Targets: ", join(code.targets, " "));
  if (code.files.size() == 1 && !code.files.front().split && code.targets.empty()) return text;

  std::map<std::string, std::vector<std::string_view>> paths_by_heading;
  for (const auto& file : code.files) paths_by_heading[heading_for(file)].push_back(file.path);
  for (const auto& [heading, paths] : paths_by_heading) {
    const bool repeats_the_total = paths_by_heading.size() == 1 && !code.targets.empty();
    if (!repeats_the_total) text += sprint("\n{}\n", style.strong(heading));
    for (std::size_t index = 0; index < std::min(paths.size(), most_shown); ++index) {
      text += sprint("  {}\n", printable(paths[index]));
    }
    if (paths.size() > most_shown) {
      text += sprint("  {}\n", style.faint(sprint("and {} more; `--json` lists all", paths.size() - most_shown)));
    }
  }
  return text;
}

}  // namespace gpuready
