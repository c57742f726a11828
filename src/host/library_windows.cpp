#include <windows.h>

#include "base/path.h"
#include "host/library.h"

namespace gpuready {

std::optional<Library> Library::load(const std::string& name) {
  std::wstring wide(name.size() + 1, L'\0');
  ::MultiByteToWideChar(CP_UTF8, 0, name.c_str(), -1, wide.data(), static_cast<int>(wide.size()));
  const DWORD search = LOAD_LIBRARY_SEARCH_SYSTEM32 | (is_absolute(name) ? LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR : 0);
  HMODULE handle = ::LoadLibraryExW(wide.c_str(), nullptr, search);
  return handle != nullptr ? std::optional(Library(handle)) : std::nullopt;
}

void* Library::find(const char* name) const {
  return reinterpret_cast<void*>(::GetProcAddress(static_cast<HMODULE>(handle_), name));
}

}  // namespace gpuready
