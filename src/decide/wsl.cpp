#include "decide/wsl.h"

#include "base/format.h"
#include "base/lists.h"
#include "decide/installed.h"

namespace gpuready {
namespace {

void add_passthrough_steps(const Wsl* wsl, Plan& plan) {
  if (wsl != nullptr && !why_wsl_has_no_gpu(*wsl)) return;
  if (wsl != nullptr && wsl->container) {
    plan.steps.push_back(sprint("start the container with `{}`, or for NVIDIA with `--gpus all`", dxg_container_flags));
    return;
  }
  plan.steps.emplace_back(
      "on Windows, install the GPU's current driver (for AMD, 26.2.2 or later is advised), then run `wsl --update` and "
      "`wsl --shutdown`");
  plan.steps.emplace_back("check that /dev/dxg exists. Install no GPU driver inside Linux: Windows's serves both");
}

void add_rocm_steps(const Wsl* wsl, Plan& plan) {
  const auto rocm = Version::parse(plan.build->rocm_version.value_or(""));
  if (wsl == nullptr || !wsl->rocdxg) {
    plan.steps.push_back(
        sprint("{}install `rocdxg-roct` from github.com/ROCm/librocdxg/releases and run `sudo ldconfig`",
               needs_dxg_variable(rocm) ? "" : "if the wheels bring no librocdxg.so, "));
  }
  if (needs_dxg_variable(rocm)) plan.steps.push_back(sprint("set {}=1, as `gpuready run` does", dxg_variable));
  if (plan.build->evidence == Evidence::supported) return;
  plan.steps.emplace_back(
      "AMD does not support this GPU under WSL2. If torch does not see it, add a line such as `0x73DF,10,3,1` (its PCI "
      "device id and gfx version) to share/rocdxg/dids.conf, or use the build for Windows itself");
}

void warn_of_installed_runtime(Draft& draft) {
  const auto* torch = draft.machine.torch();
  if (torch == nullptr || torch->backend != Backend::rocm) return;
  if (needs_wsl_runtime(draft.build.rocm)) {
    draft.warn(
        "a ROCm before 7.1 reaches the GPU under WSL2 only if torch/lib/libhsa-runtime64.so* is replaced by AMD's "
        "WSL build of it; `gpuready plan` names a build that needs no such step");
  }
  const auto devices = draft.view().all;
  for (const auto* fault : faults_of(draft.catalog, Os::wsl, *torch)) {
    const auto is_struck = [fault](const RuntimeDevice& one) {
      return contains(fault->targets, one.target.value_or(""));
    };
    // Where /dev/dxg names no GPU, a fault of this very release under WSL2 is still worth a word.
    const bool is_likely = devices.empty() && !fault->systems.empty() && !fault->torch.empty();
    if (is_likely || find_first(devices, is_struck) != nullptr)
      draft.warn(sprint("torch {} has a known fault: {}", printable(torch->version.value_or("")), fault->what));
  }
}

}  // namespace

bool needs_wsl_runtime(const std::optional<Version>& rocm) { return rocm && rocm->series() < Version::of("7.1"); }

bool needs_dxg_variable(const std::optional<Version>& rocm) { return rocm && rocm->series() < Version::of("7.13"); }

std::optional<std::string> why_wsl_has_no_gpu(const Wsl& wsl) {
  if (wsl.version == 1) return "WSL1 reaches no GPU; `wsl --set-version DISTRIBUTION 2` on Windows converts it";
  if (wsl.dxg_access != Access::ok) {
    return sprint("/dev/dxg, through which WSL2 reaches the GPU, cannot be opened{}: {}",
                  wsl.container ? " in this container" : "", describe(wsl.dxg_access.value_or(Access::absent)));
  }
  if (!wsl.dxcore) return "libdxcore.so, through which WSL2 reaches the GPU, is missing";
  return std::nullopt;
}

void add_wsl_advice(const System* system, Plan& plan) {
  const auto* wsl = system != nullptr && system->wsl ? &*system->wsl : nullptr;
  if (wsl != nullptr) {
    if (auto why = why_wsl_has_no_gpu(*wsl)) {
      plan.warnings.push_back(std::move(*why));
    } else if (plan.gpus.empty()) {
      plan.warnings.emplace_back("/dev/dxg is there, but it names no GPU; if you have one, give it with `--gpu`");
    }
  }
  if (plan.os != Os::wsl || !plan.build) return;
  add_passthrough_steps(wsl, plan);
  if (plan.build->backend == Backend::rocm) add_rocm_steps(wsl, plan);
  if (plan.build->backend == Backend::cpu) return;
  const auto ram =
      system != nullptr && system->memory_bytes ? format_bytes(*system->memory_bytes) : "half of Windows's";
  plan.reasons.push_back(
      sprint("WSL2's memory limits are hard: a model that outgrows the GPU's memory fails instead of "
             "spilling into RAM, and RAM itself is {} (`memory=` in .wslconfig)",
             ram));
}

void enable_dxg(Draft& draft) {
  warn_of_installed_runtime(draft);
  const auto* value = find_variable(draft.variables(), dxg_variable);
  if (value != nullptr && *value != "1") draft.object_to(dxg_variable, "hides the GPU under WSL2", "1");
  if (needs_dxg_variable(draft.build.rocm)) {
    draft.set_default(dxg_variable, "1", "before ROCm 7.13 the runtime looks at /dev/dxg only when told to");
  }
}

}  // namespace gpuready
