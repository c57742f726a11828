#include "app/list.h"

#include "cli/output.h"
#include "report/gpus.h"

namespace gpuready {
namespace {

class List final : public Command {
  std::vector<Option> options() override {
    return {{"--from", "FILE", "Read a GPU tool's saved output instead of this machine; - is standard input", &from_}};
  }

  int run(const Context& context) override { return print_answer(context, list_gpus(context.session, from_)); }

  std::optional<std::string> from_;
};

}  // namespace

extern const CommandEntry list_command{
    .name = "list",
    .summary = "List the GPUs",
    .examples = "gpuready list\ngpuready list --json\nrocminfo | gpuready list --from -",
    .make = make_command<List>};

}  // namespace gpuready
