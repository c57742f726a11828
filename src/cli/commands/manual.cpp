#include "cli/man_page.h"
#include "cli/output.h"

namespace gpuready {
namespace {

class Manual final : public Command {
  int run(const Context& context) override { return print_text(context, man_page()); }
};

}  // namespace

extern const CommandEntry manual_command{.name = "manual",
                                         .summary = "Print the source of the man page",
                                         .examples = "gpuready manual | man -l -",
                                         .make = make_command<Manual>};

}  // namespace gpuready
