#pragma once

#include "model/assignment.h"
#include "model/cache_folder.h"
#include "model/kernel_state.h"
#include "model/linkage.h"
#include "model/machine.h"
#include "model/setup.h"

namespace gpuready {

// A machine with all that only `doctor` and `explain` look at. A capture holds one. Each part is unknown where it does
// not apply, and in a capture that was made without it.
struct ExaminedMachine : Machine {
  std::optional<KernelState> kernel_state;
  std::optional<Linkage> linkage;
  std::optional<Setup> setup;
  std::optional<std::vector<Assignment>> assignments;
  std::optional<std::vector<CacheFolder>> miopen_folders;

  void fields(auto& visit) {
    Machine::fields(visit);
    visit("kernel_state", kernel_state);
    visit("linkage", linkage);
    visit("setup", setup);
    visit("assignments", assignments);
    visit("miopen_folders", miopen_folders);
  }
};

}  // namespace gpuready
