#include "app/doctor.h"

#include "cli/output.h"
#include "report/diagnosis.h"

namespace gpuready {
namespace {

class Doctor final : public Command {
  int run(const Context& context) override {
    const auto diagnosis = run_doctor(context.session);
    const int status = print_answer(context, diagnosis);
    return diagnosis && diagnosis->has_errors() ? exit_answer_is_no : status;
  }
};

}  // namespace

extern const CommandEntry doctor_command{.name = "doctor",
                                         .summary = "Find what keeps torch from the GPU, and the command that mends it",
                                         .examples =
                                             "gpuready doctor\n"
                                             "gpuready doctor --replay machine.json",
                                         .make = make_command<Doctor>};

}  // namespace gpuready
