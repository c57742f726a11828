#include "base/byte_source.h"

#include "base/format.h"

namespace gpuready {

Result<std::string> ByteSource::read_at(std::uint64_t offset, std::size_t count) const {
  if (offset > size() || count > size() - offset) {
    return fail(
        sprint("it is cut short: {} bytes are needed at offset {}, and it has {} in all", count, offset, size()));
  }
  std::string buffer(count, '\0');
  if (!fill(offset, buffer)) return fail(sprint("reading {} bytes at offset {} failed", count, offset));
  return buffer;
}

}  // namespace gpuready
