#include "app/extension.h"

#include "app/inspect.h"
#include "base/lists.h"
#include "decide/extension.h"

namespace gpuready {

Result<ExtensionSetup> find_extension_setup(const Session& session, const ExtensionRequest& request) {
  const auto machine = session.observe(Scope::installs);
  return machine.and_then(inspection_of).map([&](const Inspection& inspection) {
    auto setup = set_up_extension(session.catalog(), *machine, request);
    append(setup.warnings, inspection.warnings);
    return setup;
  });
}

Result<Result<Environment>> find_build_variables(const Session& session) {
  return find_extension_setup(session, {}).map(build_variables);
}

}  // namespace gpuready
