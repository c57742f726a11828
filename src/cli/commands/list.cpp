#include "app/list.h"

#include "cli/output.h"
#include "report/gpus.h"

namespace gpuready {
namespace {

class List final : public Command {
  int run(const Context& context) override { return print_answer(context, list_gpus(context.session)); }
};

}  // namespace

extern const CommandEntry list_command{.name = "list",
                                       .summary = "List the GPUs",
                                       .examples = "gpuready list\ngpuready list --json",
                                       .make = make_command<List>};

}  // namespace gpuready
