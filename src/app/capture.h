#pragma once

#include <string>

#include "app/session.h"

namespace gpuready {

// The machine as a capture holds it.
Result<ExaminedMachine> examine_without_names(const Session& session);

// The text of a capture: the whole machine, without private names.
Result<std::string> capture_machine(const Session& session);

Result<void> save_capture(const Session& session, const std::string& path);

Result<ExaminedMachine> load_capture(const std::string& path);

}  // namespace gpuready
