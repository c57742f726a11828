#include "app/capture.h"

#include "decide/privacy.h"
#include "formats/capture.h"
#include "host/user_files.h"
#include "probe/system.h"

namespace gpuready {

Result<std::string> capture_machine(const Session& session) {
  return session.observe(Scope::everything).map([&](Machine machine) {
    if (session.sources().replay) return write_capture(std::move(machine));
    return write_capture(without_private_names(std::move(machine), probe_private_names(session.files())));
  });
}

Result<void> save_capture(const Session& session, const std::string& path) {
  return capture_machine(session).and_then([&path](const std::string& text) { return write_atomically(path, text); });
}

}  // namespace gpuready
