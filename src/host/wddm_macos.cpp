#include "host/wddm.h"

namespace gpuready {

Wddm system_wddm() { return {}; }

}  // namespace gpuready
