#include "base/path.h"
#include "host/library.h"
#include "host/win32.h"

namespace gpuready {

std::optional<Library> Library::load(const std::string& name) {
  const DWORD search = LOAD_LIBRARY_SEARCH_SYSTEM32 | (is_absolute(name) ? LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR : 0);
  HMODULE handle = ::LoadLibraryExW(to_wide(name).c_str(), nullptr, search);
  return handle != nullptr ? std::optional(Library(handle)) : std::nullopt;
}

void* Library::find(const char* name) const {
  return reinterpret_cast<void*>(::GetProcAddress(static_cast<HMODULE>(handle_), name));
}

}  // namespace gpuready
