#include "report/installation.h"

#include "base/format.h"
#include "base/text.h"
#include "report/gpus.h"
#include "report/plan.h"

namespace gpuready {

Json to_json(const Installation& installation) {
  return Json::object({{"installed", installation.installed},
                       {"removed", installation.removed},
                       {"plan", installation.plan ? to_json(*installation.plan) : Json()},
                       {"environment", installation.environment},
                       {"kernels_confirmed", installation.kernels_confirmed},
                       {"constraints", installation.constraints},
                       {"activate", installation.activate},
                       {"notes", installation.notes},
                       {"error", installation.failure ? Json(installation.failure->message) : Json()}});
}

std::string to_text(const Installation& installation, const Style& style) {
  std::string text;
  if (!installation.removed.empty()) text += style.item(style.faint("Removed    "), join(installation.removed, ", "));
  if (!installation.installed.empty())
    text += style.item(style.faint("Installed  "), join(installation.installed, ", "));
  for (const auto& note : installation.notes) text += note + "\n";
  if (installation.activate) {
    text += sprint("\n{}\n  {}\n", style.strong("Activate the environment"), style.command(*installation.activate));
  }
  return text;
}

std::string proposal_text(const Installation& installation, const Style& style) {
  if (!installation.plan) return {};
  const auto& build = *installation.plan->build;
  std::string text;
  for (const auto& line : summarize(installation.plan->gpus)) text += style.item(style.faint("GPU        "), line);
  text += style.item(style.faint("Build      "), sprint("torch for {} ({})", title_of(build.backend), build.channel));
  text += style.item(style.faint("Packages   "), join(build.requirements, " "));
  text += style.item(style.faint("From       "), build.index_url.value_or("the installer's default index"));
  text += style.item(style.faint("Into       "), installation.environment);
  for (const auto& step : installation.plan->steps) text += style.item(style.faint("Set up     "), step);
  return text;
}

}  // namespace gpuready
