#include "app/capture.h"

#include "base/format.h"
#include "decide/privacy.h"
#include "formats/capture.h"
#include "host/user_files.h"
#include "probe/system.h"

namespace gpuready {

Result<ExaminedMachine> examine_without_names(const Session& session) {
  return session.examine().map([&](ExaminedMachine machine) {
    if (session.sources().replay) return machine;
    return without_private_names(std::move(machine), probe_private_names(session.files()));
  });
}

Result<std::string> capture_machine(const Session& session) {
  return examine_without_names(session).map(write_capture);
}

Result<void> save_capture(const Session& session, const std::string& path) {
  return capture_machine(session).and_then([&path](const std::string& text) { return write_atomically(path, text); });
}

Result<ExaminedMachine> load_capture(const std::string& path) {
  return read_input(path, largest_capture).and_then([&path](const std::string& bytes) {
    return read_capture(bytes).map_error([&path](const Error& error) {
      return Error{sprint("`{}` is not a usable capture: {}", printable(path), error.message),
                   error.hint.empty() ? "`gpuready capture -o FILE` writes a new one" : error.hint};
    });
  });
}

}  // namespace gpuready
