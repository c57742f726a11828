#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/date.h"
#include "model/area.h"
#include "model/platform.h"

// The schema of catalog/*.toml; docs/catalog.md explains each key. `fields` lists the members in order of declaration,
// under their keys, for both the loader and the generator of the built-in tables.
namespace gpuready {

using Names = std::span<const std::string_view>;

enum class Confidence { confirmed, measured, reported, inferred, unconfirmed };
constexpr auto enum_names(Confidence /*unused*/) {
  return names("confirmed", "measured", "reported", "inferred", "unconfirmed");
}

// What the loader checks of a text, or of each text in a list.
enum class Rule { optional, required, version, required_version, word, required_word };

struct Provenance {
  std::string_view source;
  Date date;
  Confidence confidence = Confidence::confirmed;

  void fields(auto& visit) {
    visit("source", source, Rule::required);
    visit("date", date, Rule::required);
    visit("confidence", confidence);
  }
};

struct Chip {
  std::string_view target;
  Vendor vendor = Vendor::amd;
  std::string_view codename;
  std::string_view family;
  bool integrated = false;
  bool datacenter = false;
  bool bf16 = false;
  bool fp16 = false;
  std::string_view fp16_fault;  // why float16 is to be avoided all the same
  std::string_view generic;
  Names products;
  std::string_view oldest_linux;  // whose own amdgpu computes on it
  Provenance provenance;

  void fields(auto& visit) {
    visit("target", target, Rule::required_word);
    visit("vendor", vendor, Rule::required);
    visit("codename", codename);
    visit("family", family);
    visit("integrated", integrated);
    visit("datacenter", datacenter);
    visit("bf16", bf16);
    visit("fp16", fp16);
    visit("fp16_fault", fp16_fault);
    visit("generic", generic, Rule::word);
    visit("products", products);
    visit("oldest_linux", oldest_linux, Rule::version);
    visit.inline_fields(provenance);
  }
};

struct IdRange {
  std::uint16_t first = 0;
  std::uint16_t last = 0;
};

enum class Role { compute, unsupported, display };
constexpr auto enum_names(Role /*unused*/) { return names("compute", "unsupported", "display"); }

struct Device {
  Vendor vendor = Vendor::amd;
  std::span<const IdRange> ids;
  std::string_view target;
  std::string_view codename;
  bool integrated = false;
  Role role = Role::compute;
  Provenance provenance;

  void fields(auto& visit) {
    visit("vendor", vendor, Rule::required);
    visit("ids", ids, Rule::required);
    visit("target", target, Rule::word);
    visit("codename", codename);
    visit("integrated", integrated);
    visit("role", role);
    visit.inline_fields(provenance);
  }
};

struct Product {
  std::uint16_t id = 0;
  std::optional<std::uint8_t> revision;
  std::string_view name;

  void fields(auto& visit) {
    visit("id", id, Rule::required);
    visit("revision", revision);
    visit("name", name, Rule::required);
  }
};

struct ProductList {
  Vendor vendor = Vendor::amd;
  std::span<const Product> products;
  Provenance provenance;

  void fields(auto& visit) {
    visit("vendor", vendor, Rule::required);
    visit("products", products, Rule::required);
    visit.inline_fields(provenance);
  }
};

// How a release is named in a command when it has to be.
enum class Pins { series, exact, always };
constexpr auto enum_names(Pins /*unused*/) { return names("series", "exact", "always"); }

struct Channel {
  std::string_view id;
  std::string_view name;
  Backend backend = Backend::cpu;
  std::string_view index_url;  // empty: the installer's default index
  bool nightly = false;
  bool per_chip = false;
  Pins pins = Pins::series;
  Names packages;
  std::string_view rocm;
  std::string_view linux_driver;
  std::string_view windows_driver;
  std::string_view retired;  // why it is never chosen
  Provenance provenance;

  void fields(auto& visit) {
    visit("id", id, Rule::required_word);
    visit("name", name, Rule::required);
    visit("backend", backend, Rule::required);
    visit("index_url", index_url);
    visit("nightly", nightly);
    visit("per_chip", per_chip);
    visit("pins", pins);
    visit("packages", packages);
    visit("rocm", rocm, Rule::version);
    visit("linux_driver", linux_driver, Rule::version);
    visit("windows_driver", windows_driver, Rule::version);
    visit("retired", retired);
    visit.inline_fields(provenance);
  }
};

// A torch version, and what goes with it.
struct Release {
  std::string_view torch;
  std::string_view torchvision;
  std::string_view torchaudio;
  std::string_view oldest_python;
  std::string_view newest_python;
  std::string_view oldest_macos;  // for MPS
  std::string_view rocm;
  std::string_view aotriton;
  Provenance provenance;

  void fields(auto& visit) {
    visit("torch", torch, Rule::required_version);
    visit("torchvision", torchvision, Rule::version);
    visit("torchaudio", torchaudio, Rule::version);
    visit("oldest_python", oldest_python, Rule::required_version);
    visit("newest_python", newest_python, Rule::required_version);
    visit("oldest_macos", oldest_macos, Rule::version);
    visit("rocm", rocm, Rule::version);
    visit("aotriton", aotriton, Rule::version);
    visit.inline_fields(provenance);
  }
};

// Each of these releases, on each of these channels and systems, has kernels for these targets.
struct Build {
  Names channels;
  Names torch;
  std::span<const Os> systems;
  Arch arch = Arch::x86_64;
  Names tested;       // by the vendor
  Names built;        // and not tested
  Names unconfirmed;  // may be there
  std::string_view torch_below;
  std::string_view driver;  // advised in place of the channel's
  bool compiles = false;    // torch.compile is known to work, which matters for ROCm on Windows
  std::string_view note;
  Provenance provenance;

  void fields(auto& visit) {
    visit("channels", channels, Rule::required_word);
    visit("torch", torch, Rule::required_version);
    visit("systems", systems, Rule::required);
    visit("arch", arch);
    visit("tested", tested, Rule::word);
    visit("built", built, Rule::word);
    visit("unconfirmed", unconfirmed, Rule::word);
    visit("torch_below", torch_below, Rule::version);
    visit("driver", driver, Rule::version);
    visit("compiles", compiles);
    visit("note", note);
    visit.inline_fields(provenance);
  }
};

// Kernels that are there and do not work. An empty list of channels, releases or systems means all.
struct Fault {
  Names targets;
  Names channels;
  Names torch;
  std::span<const Os> systems;
  bool fatal = false;
  std::string_view what;
  Provenance provenance;

  void fields(auto& visit) {
    visit("targets", targets, Rule::required_word);
    visit("channels", channels, Rule::word);
    visit("torch", torch, Rule::version);
    visit("systems", systems);
    visit("fatal", fatal);
    visit("what", what, Rule::required);
    visit.inline_fields(provenance);
  }
};

enum class Grade { works, disputed, never };
constexpr auto enum_names(Grade /*unused*/) { return names("works", "disputed", "never"); }

// Running these chips on another chip's kernels, through HSA_OVERRIDE_GFX_VERSION.
struct Override {
  Names targets;
  std::string_view run_as;
  Grade grade = Grade::never;
  std::string_view why;
  Provenance provenance;

  void fields(auto& visit) {
    visit("targets", targets, Rule::required_word);
    visit("run_as", run_as, Rule::required_word);
    visit("grade", grade, Rule::required);
    visit("why", why, Rule::required);
    visit.inline_fields(provenance);
  }
};

struct Driver {
  Vendor vendor = Vendor::amd;
  std::string_view release;
  Names windows_versions;
  Provenance provenance;

  void fields(auto& visit) {
    visit("vendor", vendor, Rule::required);
    visit("release", release, Rule::required_version);
    visit("windows_versions", windows_versions, Rule::required_version);
    visit.inline_fields(provenance);
  }
};

// The flash attention kernels of one AOTriton version and those after it.
struct Attention {
  std::string_view since;
  Names experimental;  // need TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL
  Names faulty;        // would need it, and give wrong results with it
  Provenance provenance;

  void fields(auto& visit) {
    visit("since", since, Rule::required_version);
    visit("experimental", experimental, Rule::word);
    visit("faulty", faulty, Rule::word);
    visit.inline_fields(provenance);
  }
};

// How the ROCm runtime behaves from one version on.
struct Runtime {
  std::string_view since;
  Names targets;    // known to both ROCr and HIP
  Names rocr_only;  // known to ROCr alone
  bool per_node_override = false;
  bool hip_uuids = false;
  bool zero_override_is_unset = false;
  bool generic_targets = false;
  bool fails_before_vega = false;
  Provenance provenance;

  void fields(auto& visit) {
    visit("since", since, Rule::required_version);
    visit("targets", targets, Rule::required_word);
    visit("rocr_only", rocr_only, Rule::word);
    visit("per_node_override", per_node_override);
    visit("hip_uuids", hip_uuids);
    visit("zero_override_is_unset", zero_override_is_unset);
    visit("generic_targets", generic_targets);
    visit("fails_before_vega", fails_before_vega);
    visit.inline_fields(provenance);
  }
};

// A library that wheels expect of the system, and the package that brings it.
struct SystemLibrary {
  std::string_view name;
  std::string_view apt;
  std::string_view dnf;
  std::string_view pacman;
  std::string_view zypper;
  std::string_view winget;
  std::string_view advice;  // where no package will do
  Provenance provenance;

  void fields(auto& visit) {
    visit("name", name, Rule::required);
    visit("apt", apt);
    visit("dnf", dnf);
    visit("pacman", pacman);
    visit("zypper", zypper);
    visit("winget", winget);
    visit("advice", advice);
    visit.inline_fields(provenance);
  }
};

// A kind of message in a log.
struct Signature {
  std::string_view id;
  Names patterns;      // a line must fit one
  Names context;       // if any is given, the text near that line must fit one too
  Names unless;        // the line must fit none
  Names causes;        // the likeliest first
  bool vague = false;  // it often follows another message that says more
  Provenance provenance;

  void fields(auto& visit) {
    visit("id", id, Rule::required);
    visit("patterns", patterns, Rule::required);
    visit("context", context);
    visit("unless", unless);
    visit("causes", causes, Rule::required);
    visit("vague", vague);
    visit.inline_fields(provenance);
  }
};

// What a message may mean.
struct Cause {
  std::string_view id;
  Area area = Area::driver;
  std::string_view what;
  std::string_view fix;
  Names findings;  // of `doctor`: any of them bears it out

  void fields(auto& visit) {
    visit("id", id, Rule::required);
    visit("area", area, Rule::required);
    visit("what", what, Rule::required);
    visit("fix", fix, Rule::required);
    visit("findings", findings);
  }
};

}  // namespace gpuready
