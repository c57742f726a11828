#include "app/overview.h"

#include "app/plan.h"
#include "base/format.h"
#include "decide/gpus.h"

namespace gpuready {

Result<Overview> make_overview(const Session& session) {
  return session.observe(Scope::software).map([&](const Machine& machine) {
    Overview overview{.gpus = identify_gpus(session.catalog(), machine.hardware),
                      .next_step = "See which PyTorch to install",
                      .next_command = "gpuready plan"};
    if (machine.python() != nullptr) overview.python = *machine.python();
    const auto plan = default_plan(session.catalog(), machine);
    const auto* torch = machine.torch();
    if (torch == nullptr) {
      overview.verdict = "torch is not installed.";
    } else if (plan.build && plan.build->backend == torch->backend) {
      overview.uses_gpu = torch->backend != Backend::cpu;
      overview.verdict = sprint("torch is a {} build, as this machine needs.", title_of(torch->backend));
      overview.next_step = "Start your program";
      overview.next_command = "gpuready run -- python your_program.py";
    } else {
      overview.uses_gpu = false;
      overview.verdict = sprint("torch is a {} build, and will not use a GPU here.", title_of(torch->backend));
    }
    return overview;
  });
}

}  // namespace gpuready
