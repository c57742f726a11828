#include "probe/adapters.h"

#include "base/lists.h"
#include "probe/wddm_adapters.h"

namespace gpuready {

void probe_adapters(const Files& files, Os os, Hardware& hardware) {
  if (files.is_live() && (os == Os::windows || os == Os::wsl))
    append(hardware.adapters, probe_wddm_adapters(system_wddm()));
}

}  // namespace gpuready
