#include "app/overview.h"

#include "cli/output.h"
#include "report/overview.h"

namespace gpuready {
namespace {

class ShowOverview final : public Command {
  int run(const Context& context) override { return print_answer(context, make_overview(context.session)); }
};

}  // namespace

extern const CommandEntry overview_command{
    .summary = "gpuready makes PyTorch work on the GPU that you have.",
    .examples =
        "gpuready                                       # the GPUs, the installed torch, and what to do next\n"
        "gpuready plan                                  # the PyTorch that this machine needs\n"
        "gpuready plan --gpu \"RX 6700 XT\" --os windows  # the same for another machine\n"
        "gpuready run -- python train.py                # start a program with the right variables",
    .make = make_command<ShowOverview>};

}  // namespace gpuready
