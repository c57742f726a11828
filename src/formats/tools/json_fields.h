#pragma once

#include "formats/tools/paste.h"

namespace gpuready::tools {

// The values of each JSON document that starts a line. One that is cut short gives those before the cut.
std::vector<std::vector<JsonField>> json_documents(const std::string& text);

}  // namespace gpuready::tools
