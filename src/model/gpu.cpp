#include "model/gpu.h"

#include "base/format.h"

namespace gpuready {

std::string Gpu::title() const {
  if (name) return printable(*name);
  return sprint("{} GPU{}", title_of(vendor), pci_id ? " " + pci_id->str() : "");
}

std::string Gpu::label() const { return target ? sprint("{} ({})", title(), printable(*target)) : title(); }

}  // namespace gpuready
