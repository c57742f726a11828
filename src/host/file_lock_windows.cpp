#include "base/format.h"
#include "host/file_changes.h"
#include "host/win32.h"

namespace gpuready {

Result<std::shared_ptr<void>> lock_file(const std::string& path, const std::function<void()>& before_waiting) {
  const auto file = std::make_shared<Handle>(::CreateFileW(system_path(path).c_str(), GENERIC_READ | GENERIC_WRITE,
                                                           FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_ALWAYS,
                                                           FILE_ATTRIBUTE_NORMAL, nullptr));
  const auto lock = [&file](DWORD flags) {
    OVERLAPPED start{};
    return ::LockFileEx(file->get(), LOCKFILE_EXCLUSIVE_LOCK | flags, 0, 1, 0, &start) != 0;
  };
  if (*file && lock(LOCKFILE_FAIL_IMMEDIATELY)) return file;
  if (*file && ::GetLastError() == ERROR_LOCK_VIOLATION) {
    before_waiting();
    if (lock(0)) return file;
  }
  return fail(sprint("cannot lock `{}`: {}", path, describe_error(::GetLastError())));
}

}  // namespace gpuready
