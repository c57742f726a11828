#include "decide/installed.h"

#include "base/lists.h"

namespace gpuready {
namespace {

Version series_of(std::string_view version) { return Version::of(version).series(); }

// pytorch.org puts the channel's id in the version, as in 2.8.0+rocm6.4. On PyPI only the CUDA version tells it.
const Channel* channel_of(const Catalog& catalog, const TorchBuild& torch) {
  const auto* channel = catalog.find_channel(Version::of(torch.version.value_or("")).local());
  if (channel != nullptr || !torch.cuda_version) return channel;
  return catalog.find_channel("cu" + replace_all(*torch.cuda_version, ".", ""));
}

std::optional<Version> aotriton_of(const Catalog& catalog, const TorchBuild& torch) {
  if (auto version = Version::parse_leading(torch.aotriton_version.value_or(""))) return version;
  const auto* release =
      find_first(catalog.releases, [&](const Release& entry) { return entry.torch == torch.version; });
  if (release == nullptr) {
    release = find_first(catalog.releases, [series = series_of(torch.version.value_or(""))](const Release& entry) {
      return series_of(entry.torch) == series;
    });
  }
  return release != nullptr ? Version::parse(release->aotriton) : std::nullopt;
}

}  // namespace

std::optional<std::vector<std::string>> targets_of(const Catalog& catalog, const System& system,
                                                   const TorchBuild& torch) {
  // Only AMD's code is read from the files.
  if (torch.backend == Backend::rocm && torch.targets) return torch.targets;
  if (torch.rocblas_targets) return torch.rocblas_targets;
  const auto* channel = channel_of(catalog, torch);
  if (channel == nullptr || channel->backend != torch.backend) return std::nullopt;
  const auto is_its_series = [series = series_of(torch.version.value_or(""))](auto one) {
    return series_of(one) == series;
  };
  std::vector<std::string> targets;
  for (const auto& build : catalog.builds) {
    if (!contains(build.channels, channel->id) || build.arch != system.arch.value_or(Arch::x86_64) ||
        find_first(build.torch, is_its_series) == nullptr) {
      continue;
    }
    for (const auto list : {build.tested, build.built}) {
      for (const auto target : list) add_once(targets, target);
    }
  }
  return targets.empty() ? std::nullopt : std::optional(targets);
}

RocmBuild rocm_build_of(const Catalog& catalog, const System& system, const TorchBuild& torch) {
  RocmBuild build{.rocm = Version::parse(torch.runtime_version.value_or(torch.rocm_version.value_or(""))),
                  .aotriton = aotriton_of(catalog, torch)};
  if (auto targets = targets_of(catalog, system, torch)) build.parts.push_back(std::move(*targets));
  if (torch.rocblas_targets) build.parts.push_back(*torch.rocblas_targets);
  return build;
}

}  // namespace gpuready
