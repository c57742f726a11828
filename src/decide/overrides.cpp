#include "decide/overrides.h"

#include <algorithm>

#include "base/format.h"
#include "base/lists.h"
#include "decide/device_lists.h"
#include "decide/visibility.h"
#include "model/target.h"

namespace gpuready {
namespace {

// The variables less the overrides that would stop the runtime, so that the rest can be judged.
Variables well_formed(Variables variables) {
  std::erase_if(variables,
                [](const auto& entry) { return is_override(entry.first) && !GfxVersion::from_override(entry.second); });
  return variables;
}

// The devices that the user's lists leave, best first. With no HIP list that includes chips the runtime does not know.
std::vector<RuntimeDevice> selected_devices(const Draft& draft) {
  const bool has_hip_list = draft.knows_numbering() && hip_list_in(draft.variables());
  auto devices = draft.view_under(well_formed(draft.variables())).all;
  std::erase_if(devices, [has_hip_list](const RuntimeDevice& device) {
    const bool selected =
        device.fate >= Fate::unknown_to_hip || (device.fate == Fate::unknown_to_rocr && !has_hip_list);
    return !selected || !device.own_target;
  });
  std::stable_sort(devices.begin(), devices.end(), [&](const auto& a, const auto& b) { return draft.is_better(a, b); });
  return devices;
}

struct Verdict {
  std::optional<Objection> objection;  // nothing: the override is what this device needs, or changes nothing
  bool costs_a_gpu = false;            // the device would be usable without it
};

Verdict judge(const Draft& draft, const RuntimeDevice& device) {
  const auto& own = *device.own_target;
  const auto& shown = *device.target;
  const auto label = draft.gpu_of(device).label();
  const bool native = has_kernels(draft.catalog, draft.build, own);
  const bool usable_otherwise = native || find_stand_in(draft.catalog, draft.build, own, Grade::works) != nullptr;
  const auto harms = [&](Harm harm, std::string complaint, bool works_anyway = false) {
    return Verdict{Objection{*device.override_variable, harm, std::move(complaint), works_anyway}, usable_otherwise};
  };
  if (shown == own) {
    if (native || !usable_otherwise) return {};
    return harms(Harm::foreign_override,
                 sprint("names the chip of {} itself, for which this build has no kernels", label));
  }
  const auto* entry = draft.catalog.find_override(own, shown);
  const bool has_code = has_kernels(draft.catalog, draft.build, shown);
  if (native && !draft.build.parts.empty()) {
    return harms(Harm::stale_override,
                 sprint("is stale: this build has kernels for {} itself, and it hides them", label),
                 entry != nullptr && entry->grade != Grade::never && draft.can_run(device));
  }
  const auto disguise = sprint("shows {} as {}", label, shown);
  if (!has_code) return harms(Harm::foreign_override, disguise + ", for which this build has no kernels");
  if (entry == nullptr) return harms(Harm::foreign_override, disguise + ", whose code it is not known to run");
  if (entry->grade == Grade::never) return harms(Harm::foreign_override, sprint("{}, but {}", disguise, entry->why));
  return {};
}

// One variable may reach several GPUs. It does harm if it costs one, or serves none.
std::optional<Objection> judge_devices(const Draft& draft, const std::string& name) {
  std::optional<Objection> first;
  std::optional<Objection> costly;
  bool serves_one = false;
  for (const auto& device : selected_devices(draft)) {
    if (device.override_variable != name) continue;
    auto verdict = judge(draft, device);
    if (!verdict.objection) {
      serves_one = true;
      continue;
    }
    // Nobody misses an integrated GPU behind a better one that works.
    if (serves_one && draft.gpu_of(device).integrated == true && device.hip_index != 0U)
      verdict.objection->works_anyway = true;
    if (verdict.costs_a_gpu && (!costly || costly->works_anyway)) costly = verdict.objection;
    if (!first) first = std::move(verdict.objection);
  }
  if (costly && serves_one) costly->harm = Harm::shared_override;
  return costly || serves_one ? costly : first;
}

std::optional<Objection> objection_to(const Draft& draft, const std::string& name) {
  if (draft.machine.system.os == Os::windows) return Objection{name, Harm::unread_override, "has no effect on Windows"};
  if (!GfxVersion::from_override(draft.variables().at(name))) {
    return Objection{name, Harm::malformed_override,
                     "is not three numbers such as 10.3.0, which stops the ROCm runtime"};
  }
  const auto takes_it = [&name](const RuntimeDevice& device) { return device.override_variable == name; };
  const auto view = draft.view_under(well_formed(draft.variables()));
  if (name != override_variable && draft.knows_numbering() && !view.failure &&
      find_first(view.all, takes_it) == nullptr) {
    return Objection{name, Harm::unread_override,
                     draft.runtime.per_node_override
                         ? "is never read: its number must be a GPU's node, and CPUs count as nodes"
                         : "is never read: this ROCm is older than 6.2"};
  }
  return judge_devices(draft, name);
}

// A device that can be used, and the override that it needs for that, if any.
struct Use {
  RuntimeDevice device;
  const Override* stand_in = nullptr;

  std::string target() const { return stand_in != nullptr ? std::string(stand_in->run_as) : *device.target; }
};

std::vector<Use> find_uses(const Draft& draft, const std::vector<RuntimeDevice>& devices) {
  std::vector<Use> uses;
  for (const auto& device : devices) {
    if (device.fate == Fate::shown && draft.can_run(device)) {
      uses.push_back({device});
    } else if (!device.override_variable) {
      const auto* stand_in = find_stand_in(draft.catalog, draft.build, *device.own_target, draft.worst_grade);
      if (stand_in != nullptr) uses.push_back({device, stand_in});
    }
  }
  return uses;
}

std::string value_of(const Override& stand_in) { return GfxVersion::from_target(stand_in.run_as)->override_value(); }

// The global override also brings back chips that the runtime does not know, and they shift what a HIP index means.
bool global_keeps_selection(const Draft& draft, const Override& stand_in, const std::vector<RuntimeDevice>& selected) {
  auto variables = well_formed(draft.variables());
  variables[std::string(override_variable)] = value_of(stand_in);
  const auto view = draft.view_under(variables);
  return !hip_list_in(variables) || std::all_of(view.shown.begin(), view.shown.end(), [&](std::size_t position) {
    const auto is_it = [&](const RuntimeDevice& device) { return device.kfd_node == view.all[position].kfd_node; };
    return find_first(selected, is_it) != nullptr;
  });
}

void apply(Draft& draft, std::string_view name, const Use& use) {
  const auto label = draft.gpu_of(use.device).label();
  draft.set_default(
      name, value_of(*use.stand_in),
      sprint("this build has no kernels for {}, so it runs as {}: {}", label, use.target(), use.stand_in->why));
  if (use.stand_in->grade != Grade::disputed) return;
  draft.warn(
      sprint("{} runs as {} only because no GPU would be usable otherwise: {}. `gpuready install` brings a build "
             "with its own kernels, and `gpuready verify` checks the results",
             label, use.target(), use.stand_in->why));
}

// Names the devices that were shown before the global override by the indices that they have under it.
void keep_selection(Draft& draft, const Visibility& before) {
  const auto after = draft.view_under(well_formed(draft.variables()));
  std::vector<std::string> indices;
  for (const auto position : before.shown) {
    if (const auto index = after.all[position].hip_index) indices.push_back(std::to_string(*index));
  }
  draft.set(hip_list_variable, join(indices, ","),
            sprint("it keeps the GPUs of {}, which the override renumbers", cuda_list_variable));
}

}  // namespace

bool is_override(std::string_view name) {
  return name.starts_with(override_variable) && (name == override_variable || is_digit(name.back()));
}

void review_overrides(Draft& draft) {
  // From the per-node variables to the global one, which takes over each GPU that they give up.
  const auto& variables = draft.machine.variables;
  for (auto entry = variables.rbegin(); entry != variables.rend(); ++entry) {
    if (!is_override(entry->first)) continue;
    if (auto objection = objection_to(draft, entry->first)) draft.object(std::move(*objection));
  }
}

void add_overrides(Draft& draft) {
  const auto selected = selected_devices(draft);
  auto uses = find_uses(draft, selected);
  if (uses.empty()) {
    draft.worst_grade = Grade::disputed;
    uses = find_uses(draft, selected);
  }
  const auto* first_in_need = find_first(uses, [](const Use& use) { return use.stand_in != nullptr; });
  if (first_in_need == nullptr) return;

  const auto suits_global = [&](const Use& use) {
    return use.device.override_variable || use.target() == first_in_need->target();
  };
  const bool global_is_safe = global_keeps_selection(draft, *first_in_need->stand_in, selected);
  const bool per_node_is_open = draft.runtime.per_node_override && draft.knows_numbering();
  if (per_node_is_open && !(global_is_safe && std::all_of(uses.begin(), uses.end(), suits_global))) {
    for (const auto& use : uses) {
      if (use.stand_in != nullptr) apply(draft, override_variable_for(*use.device.runtime_node), use);
    }
  } else if (suits_global(uses.front()) && (global_is_safe || !draft.variables().contains(hip_list_variable))) {
    // One value serves all, or there can be only one and the best GPU gets its way.
    const auto before = draft.view_under(well_formed(draft.variables()));
    apply(draft, override_variable, *first_in_need);
    if (!global_is_safe) keep_selection(draft, before);
  }
}

}  // namespace gpuready
