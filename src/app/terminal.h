#pragma once

#include "base/shell.h"
#include "host/process.h"
#include "report/style.h"

// What the command line needs to know of where its output goes.
namespace gpuready {

Style style_for(Stream stream);
Shell user_shell();

}  // namespace gpuready
