#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpuready {

// An AMD instruction set, which has three spellings: gfx90a, 9.0.10 (the override variable) and 90010 (KFD).
struct GfxVersion {
  std::uint32_t major_number = 0;
  std::uint32_t minor_number = 0;
  std::uint32_t stepping = 0;

  static std::optional<GfxVersion> from_target(std::string_view target);
  static std::optional<GfxVersion> from_kfd(std::uint32_t gfx_target_version);
  // As the ROCm runtime reads HSA_OVERRIDE_GFX_VERSION. Nothing, where the runtime would refuse to start.
  static std::optional<GfxVersion> from_override(std::string_view value);

  std::string target() const;
  std::string override_value() const;
  std::uint32_t kfd_number() const { return major_number * 10000 + minor_number * 100 + stepping; }
  auto operator<=>(const GfxVersion&) const = default;
};

// `gfx90a` for `gfx90a:xnack-`.
std::string_view processor_of(std::string_view target);

// Whether code built for one target runs on the other: the same processor, or for CUDA a later one of that generation.
bool runs_on(std::string_view built_for, std::string_view gpu_target);

}  // namespace gpuready
