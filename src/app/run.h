#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/session.h"
#include "host/process.h"

namespace gpuready {

// Becomes the command, after giving each warning to `warn`. See `become` for the result.
tl::expected<int, StartFailure> run_program(const Session& session, const std::vector<std::string>& command,
                                            bool repair, const std::function<void(const std::string&)>& warn);

}  // namespace gpuready
