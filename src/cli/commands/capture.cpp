#include "app/capture.h"

#include "base/format.h"
#include "cli/output.h"

namespace gpuready {
namespace {

class Capture final : public Command {
  std::vector<Option> options() override {
    return {{"-o,--output", "FILE", "Where to write it; %h is the node's name, and - is stdout", &output_}};
  }

  int run(const Context& context) override {
    if (!output_) return print_error({"`capture` needs a file to write", "as in `gpuready capture -o machine.json`"});
    if (*output_ == "-") {
      const auto text = capture_machine(context.session);
      if (!text) return print_error(text.error());
      print(*text);
      return exit_done;
    }
    const auto path = save_capture(context.session, *output_);
    if (!path) return print_error(path.error());
    if (context.json) print(Json::object({{"path", *path}}).document());
    print_message(sprint("Wrote {}, with names and serial numbers replaced.\n", printable(*path)));
    return exit_done;
  }

  std::optional<std::string> output_;
};

}  // namespace

extern const CommandEntry capture_command{.name = "capture",
                                          .summary = "Save this machine to one file, for a bug report",
                                          .examples =
                                              "gpuready capture -o machine.json\n"
                                              "gpuready capture -o fleet/%h.json\n"
                                              "gpuready plan --replay machine.json",
                                          .make = make_command<Capture>};

}  // namespace gpuready
