#include "report/project.h"

#include "base/format.h"
#include "base/text.h"

namespace gpuready {
namespace {

Json name_or_null(const std::string& extra) { return extra.empty() ? Json() : Json(extra); }

std::string label(const std::string& extra) { return extra.empty() ? "  " : sprint("  {}: ", printable(extra)); }

}  // namespace

Json to_json(const ProjectReport& report) {
  const auto build = [](const ProjectReport::Build& one) {
    return Json::object({{"extra", name_or_null(one.extra)},
                         {"channel", one.channel},
                         {"torch_version", one.torch_version},
                         {"targets", one.targets}});
  };
  const auto problem = [](const ExtraProblem& one) {
    return Json::object({{"extra", name_or_null(one.extra)}, {"why", one.why}});
  };
  return Json::object({{"path", report.path},
                       {"changed", report.changed},
                       {"builds", Json::list(report.builds, build)},
                       {"problems", Json::list(report.problems, problem)},
                       {"warnings", report.warnings}});
}

std::string to_text(const ProjectReport& report, const Style& style) {
  const auto path = printable(report.path);
  if (report.checked) {
    auto text = sprint("{} {} the right build of torch.\n", path, report.problems.empty() ? "gets" : "does not get");
    for (const auto& problem : report.problems) text += sprint("{}{}\n", label(problem.extra), problem.why);
    return text;
  }
  auto text = report.changed ? sprint("Wrote {}.\n", path) : sprint("{} needs no change.\n", path);
  for (const auto& build : report.builds) {
    text += sprint("{}torch {} from {}{}{}\n", label(build.extra), build.torch_version, build.channel,
                   build.targets.empty() ? "" : ", for ", join(build.targets, ", "));
  }
  if (report.builds.empty() || report.builds.front().extra.empty()) return text;
  return text + style.faint(sprint("Install with `uv sync --extra {}`.", report.builds.front().extra)) + "\n";
}

}  // namespace gpuready
