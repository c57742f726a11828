#pragma once

#include "model/machine.h"

namespace gpuready {

// The machine with user names, host names, URLs and GPU serial numbers replaced. One name always gets the same
// stand-in, so every answer stays what it was.
Machine without_private_names(Machine machine, const PrivateNames& private_names);

}  // namespace gpuready
