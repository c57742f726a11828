#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace gpuready {

std::string help_text(const CommandEntry& command, const std::vector<Option>& own, const std::vector<Option>& common);

}  // namespace gpuready
