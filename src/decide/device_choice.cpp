#include "decide/device_choice.h"

#include <algorithm>

#include "base/format.h"
#include "base/lists.h"
#include "decide/device_lists.h"
#include "decide/job_devices.h"
#include "decide/visibility.h"

namespace gpuready {
namespace {

using Devices = std::vector<RuntimeDevice>;

constexpr std::string_view no_device = "-1";

// How many devices get past a list, whatever the overrides and the runtime's knowledge of their chips.
std::ptrdiff_t count_past(const Draft& draft, Variables variables, Fate list) {
  auto view = draft.view_under(variables);
  if (view.failure) {
    std::erase_if(variables, [](const auto& entry) { return entry.first.starts_with(override_variable); });
    view = draft.view_under(variables);
  }
  return std::count_if(view.all.begin(), view.all.end(),
                       [list](const RuntimeDevice& device) { return device.fate > list; });
}

// The same devices, written as the runtime reads them.
std::string tidied(std::string_view list) {
  std::string spaced(list);
  std::replace_if(
      spaced.begin(), spaced.end(),
      [](char c) {
        return is_space(c) || has_text(";\"'[]", {&c, 1});
      },
      ',');
  std::vector<std::string> entries;
  for (auto entry : split(spaced, ',')) {
    if (entry.empty()) continue;
    const auto number = parse_number<unsigned>(entry.starts_with('+') ? entry.substr(1) : entry);
    entries.push_back(number ? std::to_string(*number) : std::string(entry));
  }
  return join(entries, ",");
}

void review_list(Draft& draft, std::string_view name, Fate list) {
  const auto value = *find_variable(draft.variables(), name);
  const auto count_with = [&](const std::optional<std::string>& other) {
    auto variables = draft.variables();
    variables.erase(std::string(name));
    if (other) variables.emplace(name, *other);
    return count_past(draft, variables, list);
  };
  const auto selected = count_with(value);
  if (count_with(tidied(value)) > selected) {
    draft.object(
        {std::string(name), Harm::malformed_list, "is not a plain list, so the runtime stops reading it early"},
        tidied(value));
  } else if (selected == 0 && count_with(std::nullopt) > 0) {
    // It may be meant, or a scheduler's. To unset it would hand out GPUs that were never selected.
    draft.warn(sprint("{}=`{}` hides every GPU; correct it or unset it to use one", name, printable(value)));
  }
}

std::string index_list(std::size_t count) {
  std::vector<std::string> indices;
  for (std::size_t i = 0; i < count; ++i) indices.push_back(std::to_string(i));
  return join(indices, ",");
}

// Schedulers write the job's GPUs into both lists, but the second counts within the first.
bool review_repeated_list(Draft& draft, const DeviceList& hip_list) {
  const auto* rocr_list = find_variable(draft.variables(), rocr_list_variable);
  if (rocr_list == nullptr || *rocr_list != hip_list.entries) return false;
  const auto view = draft.view();
  const auto lost = [](const RuntimeDevice& device) { return device.fate == Fate::not_in_hip_list; };
  if (find_first(view.all, lost) == nullptr) return false;
  const auto count =
      std::count_if(view.all.begin(), view.all.end(), [](const auto& device) { return device.hip_index.has_value(); });
  const auto harm = sprint("repeats {}, but counts within the GPUs that it leaves", rocr_list_variable);
  const auto renumbered = index_list(static_cast<std::size_t>(count));
  if (is_set_by_slurm(draft.variables(), hip_list.variable)) {
    // It is not the user's value, and the job has been given these GPUs.
    draft.set(hip_list.variable, renumbered, "Slurm's value " + harm);
  } else {
    draft.object_to(hip_list.variable, harm, renumbered);
  }
  return true;
}

std::string hip_list_of(const Devices& devices) {
  std::vector<std::string> indices;
  for (const auto& device : devices) indices.push_back(std::to_string(device.hip_index.value_or(0)));
  return devices.empty() ? std::string(no_device) : join(indices, ",");
}

std::string labels_of(const Draft& draft, const Devices& devices) {
  std::vector<std::string> labels;
  for (const auto& device : devices) add_once(labels, draft.gpu_of(device).label());
  return join(labels, ", ");
}

void put_best_first(const Draft& draft, const Devices& shown, Devices& usable) {
  const auto is_better = [&](const RuntimeDevice& a, const RuntimeDevice& b) { return draft.is_better(a, b); };
  if (!draft.uses_kfd() && draft.knows_numbering()) {
    // Windows's list cannot reorder, so an integrated GPU that comes before a discrete one has to go.
    const auto is_discrete = [&](const RuntimeDevice& device) { return draft.gpu_of(device).integrated != true; };
    const auto first_discrete = std::find_if(usable.begin(), usable.end(), is_discrete);
    if (first_discrete != usable.end()) usable.erase(usable.begin(), first_discrete);
    return;
  }
  // A list in any other order than the driver's states a preference.
  const auto in_driver_order = [](const RuntimeDevice& a, const RuntimeDevice& b) { return a.kfd_node < b.kfd_node; };
  if (std::is_sorted(shown.begin(), shown.end(), in_driver_order))
    std::stable_sort(usable.begin(), usable.end(), is_better);
}

}  // namespace

void review_device_lists(Draft& draft) {
  if (!draft.knows_numbering()) return;
  if (draft.variables().contains(rocr_list_variable)) review_list(draft, rocr_list_variable, Fate::not_in_rocr_list);
  for (const auto name : {hip_list_variable, cuda_list_variable}) {
    const auto list = hip_list_in(draft.variables());
    if (!list || list->variable != name || review_repeated_list(draft, *list)) continue;
    review_list(draft, name, Fate::not_in_hip_list);
  }
  keep_to_job(draft);
}

Devices choose_devices(Draft& draft) {
  const auto view = draft.view();
  Devices shown;
  Devices usable;
  Devices unusable;
  for (const auto position : view.shown) {
    shown.push_back(view.all[position]);
    (draft.can_run(shown.back()) ? usable : unusable).push_back(shown.back());
  }
  const bool has_hip_list =
      draft.machine.variables.contains(hip_list_variable) && draft.variables().contains(hip_list_variable);
  if (!has_hip_list) put_best_first(draft, shown, usable);
  if (unusable.empty() && (shown.empty() || usable.front().kfd_node == shown.front().kfd_node)) return shown;

  const auto lack = sprint("this build cannot run {}", labels_of(draft, unusable));
  if (usable.empty()) {
    // The user's own override is the cause, and has had its warning.
    if (find_first(unusable, [](const auto& device) { return device.override_variable.has_value(); }) != nullptr)
      return usable;
  }
  if (!draft.knows_numbering()) {
    if (!usable.empty() && !unusable.empty()) {
      const auto* until = draft.uses_kfd() ? "the driver has numbered the GPUs" : "the runtime tells its order";
      draft.warn(sprint("{} needs settings of its own, which `gpuready run` makes once {}", labels_of(draft, unusable),
                        until));
    }
  } else if (has_hip_list) {
    draft.object_to(hip_list_variable, "shows a GPU in vain: " + lack, hip_list_of(usable));
  } else {
    const auto reason = unusable.empty() ? sprint("it puts the best GPU first: {}", labels_of(draft, {usable.front()}))
                                         : lack + ", and one such device keeps kernels from loading on the others";
    draft.set(hip_list_variable, hip_list_of(usable), usable.empty() ? lack : reason);
  }
  return usable;
}

}  // namespace gpuready
