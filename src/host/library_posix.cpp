#include <dlfcn.h>

#include "host/library.h"

namespace gpuready {

std::optional<Library> Library::load(const std::string& name) {
  void* handle = ::dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  return handle != nullptr ? std::optional(Library(handle)) : std::nullopt;
}

void* Library::find(const char* name) const { return ::dlsym(handle_, name); }

}  // namespace gpuready
