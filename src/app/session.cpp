#include "app/session.h"

#include "base/format.h"
#include "base/path.h"
#include "formats/capture.h"
#include "host/process.h"
#include "host/user_files.h"
#include "probe/adapters.h"
#include "probe/amdgpu_memory.h"
#include "probe/hardware.h"
#include "probe/hip_order.h"
#include "probe/os.h"
#include "probe/software.h"
#include "probe/system.h"

namespace gpuready {
namespace {

void default_from(const char* variable, std::optional<std::string>& option) {
  if (auto value = get_variable(variable); !option && value && !value->empty()) option = std::move(value);
}

Result<LoadedCatalog> load_catalog_folder(const std::string& folder) {
  const Files live;
  const auto entries = live.list(folder);
  if (!entries)
    return fail(sprint("cannot read the catalog folder `{}`: {}", printable(folder), describe(entries.error())));
  std::vector<CatalogFile> files;
  for (const auto& name : *entries) {
    if (!lower(name).ends_with(".toml") || name.starts_with('.')) continue;
    auto path = join_path(folder, name);
    auto bytes = live.read(path, largest_catalog_file);
    if (!bytes) return fail(sprint("cannot read the catalog file `{}`: {}", printable(path), describe(bytes.error())));
    files.push_back({std::move(path), std::move(*bytes)});
  }
  return load_catalog(builtin_catalog(), files);
}

Result<Machine> load_capture(const std::string& path) {
  return read_input(path, largest_capture).and_then([&path](const std::string& bytes) {
    return read_capture(bytes).map_error([&path](const Error& error) {
      return Error{sprint("`{}` is not a usable capture: {}", printable(path), error.message),
                   error.hint.empty() ? "`gpuready capture -o FILE` writes a new one" : error.hint};
    });
  });
}

}  // namespace

Result<Session> Session::open(Sources sources) {
  if (sources.replay && (sources.sysroot || sources.python)) {
    return fail("`--replay` cannot go with `--sysroot` or `--python`: the capture holds the whole machine");
  }
  default_from("GPUREADY_CATALOG", sources.catalog);
  if (!sources.replay) default_from("GPUREADY_SYSROOT", sources.sysroot);

  Session session;
  auto loaded = sources.catalog ? load_catalog_folder(*sources.catalog) : LoadedCatalog{builtin_catalog(), {}};
  if (!loaded) return fail(loaded.error());
  session.loaded_ = std::move(*loaded);
  if (sources.sysroot) {
    auto files = Files::under(*sources.sysroot);
    if (!files) return fail(files.error());
    session.files_ = std::move(*files);
  }
  if (sources.replay) {
    auto machine = load_capture(*sources.replay);
    if (!machine) return fail(machine.error());
    session.replayed_ = std::move(*machine);
  }
  session.sources_ = std::move(sources);
  return session;
}

Result<Machine> Session::observe(Scope scope) const {
  if (replayed_) return *replayed_;
  const bool with_use = scope == Scope::memory || scope == Scope::everything;
  const auto detail = with_use || scope == Scope::pools ? Detail::full : Detail::essential;
  const auto os = probe_os(files_);
  Machine machine{.system = {.os = os}, .hardware = probe_hardware(files_, detail)};
  probe_adapters(files_, os, machine.hardware);
  if (with_use) machine.memory = probe_memory_use(files_, machine.hardware);
  if (with_use) probe_adapter_use(os, machine.hardware, *machine.memory);
  if (scope < Scope::software) return machine;

  machine.system = probe_system(files_, os);
  machine.variables = probe_variables();
  const auto reach = scope == Scope::software ? Reach::first_bundle : Reach::everything;
  auto software = probe_software(files_, machine.variables, sources_.python, sources_.torch_site, reach);
  if (!software) return fail(software.error());
  machine.software = std::move(*software);
  if (files_.is_live()) machine.hardware.hip_order = probe_hip_order(machine);
  if (scope == Scope::everything) machine.files = probe_kernel_files(files_, machine.hardware);
  return machine;
}

}  // namespace gpuready
