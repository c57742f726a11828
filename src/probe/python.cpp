#include "probe/python.h"

#include "base/encoding.h"
#include "base/format.h"
#include "base/path.h"
#include "base/text.h"
#include "base/version.h"
#include "host/process.h"
#include "probe/torch.h"

namespace gpuready {
namespace {

std::string absolute(const std::string& path) {
  if (is_absolute(path)) return path;
  return join_path(current_folder(), path.starts_with("./") ? path.substr(2) : path);
}

std::optional<std::string> interpreter_in(const Files& files, const std::string& prefix) {
  for (const char* name : {"bin/python", "bin/python3", "Scripts/python.exe", "python.exe"}) {
    if (auto path = join_path(prefix, name); files.exists(path)) return path;
  }
  return std::nullopt;
}

std::optional<std::string> find_on_path(const Files& files, const Variables& variables, std::string_view program) {
  const auto* search = find_variable(variables, "PATH");
  if (search == nullptr) return std::nullopt;
  for (const auto folder : split(*search, path_list_separator)) {
    if (auto path = join_path(folder, program); is_absolute(path) && files.is_file(path)) return path;
  }
  return std::nullopt;
}

// 3.12 for `python3.12` and `python3.13t`.
std::optional<Version> version_in_name(std::string_view name) {
  const auto version = name.starts_with("python") ? Version::parse_leading(name.substr(6)) : std::nullopt;
  return version && version->part_count() >= 2 ? version : std::nullopt;
}

// The interpreter's own name, else the newest library folder, tells the version.
std::optional<Version> version_from_layout(const Files& files, const PythonEnvironment& python) {
  auto version = version_in_name(file_name(files.resolve(python.executable.value_or("")).value_or("")));
  if (version) return version;
  for (const auto& name : files.names_in(join_path(python.prefix, "lib"))) {
    if (const auto other = version_in_name(name); other && (!version || *version < *other)) version = other;
  }
  return version;
}

PythonEnvironment read_environment(const Files& files, std::string prefix, std::optional<std::string> executable) {
  PythonEnvironment python{.prefix = std::move(prefix), .executable = std::move(executable)};
  if (!python.executable) python.executable = interpreter_in(files, python.prefix);
  std::optional<Version> version;
  if (const auto config = files.read(join_path(python.prefix, "pyvenv.cfg")).map(decode_text)) {
    python.kind = find_value(*config, "uv", '=') ? PythonKind::uv : PythonKind::venv;
    version = Version::parse_leading(
        find_value(*config, "version", '=').value_or(find_value(*config, "version_info", '=').value_or("")));
  } else if (files.is_folder(join_path(python.prefix, "conda-meta"))) {
    python.kind = PythonKind::conda;
  }
  if (!version) version = version_from_layout(files, python);
  if (!version) return python;
  python.version = version->str();
  const auto library = sprint("lib/python{}", version->series().str());
  for (const auto& site : {library + "/site-packages", "local/" + library + "/dist-packages"}) {
    if (!python.torch) python.torch = probe_torch(files, join_path(python.prefix, site + "/torch"));
  }
  return python;
}

PythonEnvironment read_interpreter(const Files& files, const std::string& executable) {
  // A virtual environment's interpreter is a link out of it, so the environment is looked for before links are
  // followed.
  std::string prefix(parent_path(parent_path(executable)));
  if (!files.exists(join_path(prefix, "pyvenv.cfg"))) {
    prefix = parent_path(parent_path(files.resolve(executable).value_or(executable)));
  }
  return read_environment(files, prefix, executable);
}

Result<PythonEnvironment> read_named(const std::string& named) {
  const Files live;
  const auto path = absolute(named);
  if (live.is_file(path)) return read_interpreter(live, path);
  if (live.is_folder(path)) {
    auto python = read_environment(live, path, std::nullopt);
    if (python.executable || python.version) return python;
  }
  return fail(sprint("`{}` is neither a Python interpreter nor an environment's folder", printable(named)));
}

std::optional<PythonEnvironment> read_default(const Files& files, const Variables& variables) {
  const auto activated = [](PythonEnvironment python) {
    python.active = true;
    return python;
  };
  for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    const auto* prefix = find_variable(variables, name);
    if (prefix != nullptr && files.is_folder(*prefix)) return activated(read_environment(files, *prefix, std::nullopt));
  }
  if (const Files live; live.exists(".venv/pyvenv.cfg")) return read_environment(live, absolute(".venv"), std::nullopt);
  for (const char* name : {"python3", "python"}) {
    if (const auto path = find_on_path(files, variables, name)) return activated(read_interpreter(files, *path));
  }
  return std::nullopt;
}

}  // namespace

Result<std::optional<PythonEnvironment>> probe_python(const Files& files, const Variables& variables,
                                                      const std::optional<std::string>& named) {
  if (!named) return read_default(files, variables);
  return read_named(*named).map([](PythonEnvironment python) { return std::optional(std::move(python)); });
}

}  // namespace gpuready
