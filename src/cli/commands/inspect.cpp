#include "app/inspect.h"

#include "cli/output.h"
#include "report/inspection.h"

namespace gpuready {
namespace {

class Inspect final : public Command {
  int run(const Context& context) override {
    const auto inspection = inspect_software(context.session);
    if (inspection) print_warnings(inspection->warnings);
    return print_answer(context, inspection);
  }
};

}  // namespace

extern const CommandEntry inspect_command{.name = "inspect",
                                          .summary = "Show the Python environment, its torch and every ROCm",
                                          .examples = "gpuready inspect\ngpuready inspect --python .venv --json",
                                          .make = make_command<Inspect>};

}  // namespace gpuready
