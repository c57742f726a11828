#include "probe/mac.h"

#include "base/lists.h"
#include "formats/mach_o.h"

namespace gpuready {
namespace {

constexpr const char* metal_source = "metal";

bool is_apple_silicon(const MacCalls& mac) { return mac.sysctl_number("hw.optional.arm64") == 1U; }

// The GPU has what the system can spare, up to Metal's limit.
class AppleMeter final : public Meter {
 public:
  AppleMeter(const MacCalls& mac, std::uint64_t installed, std::uint64_t limit)
      : mac_(mac), installed_(installed), limit_(limit) {}

  std::optional<MemoryReading> read() const override {
    const auto memory = mac_.memory();
    if (!memory) return std::nullopt;
    const auto held = memory->active + memory->inactive + memory->speculative + memory->wired + memory->compressor;
    const auto used = held - std::min(held, memory->purgeable + memory->file_backed);
    return MemoryReading{std::min(MemoryReading::of(used, installed_).free_bytes, limit_), limit_};
  }

 private:
  MacCalls mac_;
  std::uint64_t installed_;
  std::uint64_t limit_;
};

}  // namespace

void probe_mac_system(const MacCalls& mac, System& system) {
  system.arch = is_apple_silicon(mac) ? Arch::arm64 : Arch::x86_64;
  system.kernel = mac.sysctl_text("kern.osrelease");
  system.os_version = mac.sysctl_text("kern.osproductversion");
  system.memory_bytes = mac.sysctl_number("hw.memsize");
}

std::optional<Adapter> probe_apple_gpu(const MacCalls& mac) {
  if (!is_apple_silicon(mac)) return std::nullopt;
  const auto brand = mac.sysctl_text("machdep.cpu.brand_string").value_or("");
  return Adapter{.source = metal_source,
                 .vendor = Vendor::apple,
                 // Rosetta may give a made-up processor's name.
                 .name = brand.starts_with("Apple ") ? brand : "Apple silicon",
                 .target = "apple-silicon",
                 .integrated = true,
                 .shared_total_bytes = mac.working_set_limit()};
}

std::optional<AdapterUse> probe_apple_use(const MacCalls& mac) {
  const auto meter = open_apple_memory(mac);
  const auto reading = meter ? meter->read() : std::nullopt;
  if (!reading) return std::nullopt;
  return AdapterUse{
      .source = metal_source, .vendor = Vendor::apple, .shared_bytes = reading->total_bytes - reading->free_bytes};
}

std::unique_ptr<Meter> open_apple_memory(const MacCalls& mac) {
  const auto installed = mac.sysctl_number("hw.memsize");
  const auto limit = is_apple_silicon(mac) ? mac.working_set_limit() : std::nullopt;
  return installed && limit ? std::make_unique<AppleMeter>(mac, *installed, *limit) : nullptr;
}

std::optional<Arch> probe_program_arch(const MacCalls& mac, const Files& files, const std::string& path) {
  const auto file = files.open(path);
  const auto held = file ? mach_o_archs(**file) : std::vector<Arch>();
  if (held.empty()) return std::nullopt;
  // A universal program runs as its parent does.
  const bool is_native = is_apple_silicon(mac) && mac.sysctl_number("sysctl.proc_translated") != 1U;
  const auto preferred = is_native ? Arch::arm64 : Arch::x86_64;
  return contains(held, preferred) ? preferred : held.front();
}

}  // namespace gpuready
