#include "app/list.h"

#include "decide/gpus.h"

namespace gpuready {

Result<std::vector<Gpu>> list_gpus(const Session& session) {
  return session.observe(Scope::hardware).map([&](const Machine& machine) {
    return identify_gpus(session.catalog(), machine.hardware);
  });
}

}  // namespace gpuready
