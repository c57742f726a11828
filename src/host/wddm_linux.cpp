#include <fcntl.h>
#include <sys/ioctl.h>

#include <memory>

#include "host/descriptor.h"
#include "host/wddm.h"

namespace gpuready {
namespace {

class Dxg {
 public:
  bool is_open() const { return static_cast<bool>(device_); }

  template <class Arguments>
  bool call(unsigned number, Arguments& arguments) const {
    // The driver refuses a descriptor that was inherited through `fork`.
    if (::getpid() != opener_) return Dxg().call(number, arguments);
    return ::ioctl(device_.get(), _IOWR('G', number, Arguments), &arguments) >= 0;
  }

 private:
  Descriptor device_{::open("/dev/dxg", O_RDONLY | O_CLOEXEC)};
  pid_t opener_ = ::getpid();
};

}  // namespace

Wddm system_wddm() {
  const auto dxg = std::make_shared<const Dxg>();
  if (!dxg->is_open()) return {};
  const auto request = [&dxg](unsigned number) {
    return [dxg, number](auto& arguments) { return dxg->call(number, arguments); };
  };
  return {.enum_adapters = request(0x14),
          .open_adapter = request(0x01),
          .close_adapter = request(0x15),
          .query_adapter_info = request(0x09),
          .query_statistics = request(0x43)};
}

}  // namespace gpuready
