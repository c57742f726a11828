#pragma once

#include <optional>

#include "act/install_target.h"
#include "act/packages.h"

// Makes an install reversible without the network. The caller holds the environment's lock. A kill at any point leaves
// a state from which `roll_back` can start again.
namespace gpuready {

// Saves the packages that may change (with no list, all), writes the journal, and then removes the `replaced` ones.
void begin_changes(const InstallTarget& target, const std::optional<NameSet>& may_change, const NameSet& replaced);

// Keeps what `undo_changes` needs, in place of what the install before left. If no package changed, that stays.
void commit_changes(const InstallTarget& target);

// Each is false if there was nothing to put back: no unfinished install, or no finished one.
bool roll_back(const InstallTarget& target);
bool undo_changes(const InstallTarget& target);

}  // namespace gpuready
