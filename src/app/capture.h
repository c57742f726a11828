#pragma once

#include <string>

#include "app/session.h"

namespace gpuready {

// The machine as a capture holds it.
Result<ExaminedMachine> examine_without_names(const Session& session);

// The text of a capture: the whole machine, without private names.
Result<std::string> capture_machine(const Session& session);

// Gives the path that was written: the pattern with the node's name in it. The folders of such a path are made.
Result<std::string> save_capture(const Session& session, const std::string& pattern);

Result<ExaminedMachine> load_capture(const std::string& path);

}  // namespace gpuready
