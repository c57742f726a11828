#include "decide/privacy.h"

#include <algorithm>

#include "base/format.h"
#include "base/lists.h"
#include "model/fields.h"

namespace gpuready {
namespace {

constexpr auto common_names = names("root", "user", "host", "localhost", "home", "tmp", "public", "opt", "usr", "lib",
                                    "bin", "local", "rocm", "amd", "hip", "core", "torch", "python", "venv", "conda");
// Variables whose values are settings, whatever they spell.
constexpr auto setting_marks =
    names("HSA_OVERRIDE_GFX_VERSION", "_VISIBLE_DEVICES", "_DEVICE_ORD", "MIOPEN_FIND_", "MIOPEN_LOG_LEVEL",
          "_ALLOC_CONF", "PYTORCH_ROCM_ARCH", "_ENABLE_EXPERIMENTAL", "PYENV_VERSION");
constexpr auto home_folders = names("/home/", "/users/", "\\users\\");

// Calls `action` on every text in a value.
template <class Action>
struct EachText {
  Action action;

  void operator()(std::string_view /*name*/, auto& value) { walk(value); }
  void walk(std::string& text) { action(text); }
  template <class T>
  void walk(std::optional<T>& value) {
    if (value) walk(*value);
  }
  template <class T>
  void walk(std::vector<T>& values) {
    for (auto& value : values) walk(value);
  }
  void walk(Variables& values) {
    for (auto& entry : values) walk(entry.second);
  }
  template <class T>
  void walk(T& value) {
    if constexpr (HasFields<T>) value.fields(*this);
  }
};

template <class Action>
void for_each_text(auto& value, Action action) {
  EachText<Action>{std::move(action)}.walk(value);
}

class NameReplacer {
 public:
  void add(std::string_view name, std::string_view kind) {
    auto key = lower(trim(name));
    const auto is_known = [&key](const auto& pair) { return pair.first == key; };
    if (std::none_of(key.begin(), key.end(), [](char c) { return is_letter(c) || (c & 0x80) != 0; })) return;
    if (contains(common_names, key) || find_first(pairs_, is_known) != nullptr) return;
    const int count = ++counts_[kind];
    pairs_.emplace_back(std::move(key), count == 1 ? std::string(kind) : sprint("{}{}", kind, count));
    std::stable_sort(pairs_.begin(), pairs_.end(), [](auto& a, auto& b) { return a.first.size() > b.first.size(); });
  }

  // Anyone whose home folder a path runs through.
  void add_home_owners(const std::string& text) {
    const auto lowered = lower(text);
    for (const auto folder : home_folders) {
      for (auto at = lowered.find(folder); at != std::string::npos; at = lowered.find(folder, at + 1)) {
        const auto rest = std::string_view(lowered).substr(at + folder.size());
        add(rest.substr(0, rest.find_first_of("/\\:;\n\"'")), "user");
      }
    }
  }

  // A short name is replaced only as a whole word, as `ed` is also part of `shared`.
  void replace_in(std::string& text) const {
    const auto lowered = lower(text);
    const auto is_letter_at = [&](std::size_t at) { return at < lowered.size() && is_letter(lowered[at]); };
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
      const auto* match = find_first(pairs_, [&](const auto& pair) {
        const auto& name = pair.first;
        return lowered.compare(at, name.size(), name) == 0 &&
               (name.size() > 4 || (!is_letter_at(at - 1) && !is_letter_at(at + name.size())));
      });
      result += match != nullptr ? match->second : text.substr(at, 1);
      at += match != nullptr ? match->first.size() : 1;
    }
    text = std::move(result);
  }

 private:
  std::vector<std::pair<std::string, std::string>> pairs_;
  std::map<std::string_view, int> counts_;
};

// A URL's host, path and query may each be private, so only its scheme stays.
void remove_urls(std::string& text) {
  for (auto at = text.find("://"); at != std::string::npos; at = text.find("://", at + 1)) {
    const auto start = at + 3;
    text.replace(start, std::min(text.find_first_of(" \n", start), text.size()) - start, "removed");
  }
}

// A GPU is selected by any prefix of its serial number, in a given letter case. So serial numbers that share a prefix
// get stand-ins that share one as long, with letters where they had letters.
class SerialReplacer {
 public:
  std::string replace_digits(std::string_view hex) {
    std::string result;
    for (std::size_t i = 0; i < hex.size(); ++i) {
      const char digit = lower(hex.substr(i, 1)).front();
      const std::string_view alphabet = is_digit(digit) ? "1234567890" : "abcdef";
      auto& seen = seen_[lower(hex.substr(0, i)) + alphabet.front() + "?"];
      if (seen.find(digit) == std::string::npos) seen += digit;
      const auto stand_in = alphabet.substr(seen.find(digit), 1);
      result += digit == hex[i] ? std::string(stand_in) : upper(stand_in);
    }
    return result;
  }

  std::uint64_t replace(std::uint64_t serial) {
    if (serial == 0) return 0;
    return parse_number<std::uint64_t>(replace_digits(sprint("{:016x}", serial)), 16).value_or(0);
  }

  void replace_uuids_in(std::string& text) {
    const auto lowered = lower(text);
    for (const char* prefix : {"gpu-", "mig-"}) {
      for (auto at = lowered.find(prefix); at != std::string::npos; at = lowered.find(prefix, at + 1)) {
        const auto start = at + 4;
        const auto length = std::min(lowered.find_first_not_of("0123456789abcdef-", start), text.size()) - start;
        auto digits = replace_digits(replace_all(text.substr(start, std::min<std::size_t>(length, 64)), "-", ""));
        for (std::size_t i = start, next = 0; next < digits.size(); ++i) {
          if (text[i] != '-') text[i] = digits[next++];
        }
      }
    }
  }

  void replace_in_properties(std::string& text) {
    std::vector<std::string> lines;
    for (const auto line : split(text, '\n')) {
      const auto [key, value] = split_once(line, ' ');
      const bool is_serial = key == "unique_id" || key == "hive_id";
      lines.push_back(is_serial ? sprint("{} {}", key, replace(parse_number<std::uint64_t>(trim(value)).value_or(0)))
                                : std::string(line));
    }
    text = join(lines, "\n");
  }

 private:
  std::map<std::string, std::string> seen_;
};

bool is_path(std::string_view text) { return text.find_first_of("/\\") != std::string_view::npos; }

// Anything else could be a host, an address or a password.
bool is_setting(std::string_view name, std::string_view value) {
  const auto is_marked = [name](std::string_view mark) { return has_text(name, mark); };
  return std::any_of(setting_marks.begin(), setting_marks.end(), is_marked) || value.size() <= 1 ||
         contains(names("true", "false", "on", "off"), lower(value));
}

void replace_serial_numbers(Machine& machine) {
  SerialReplacer serials;
  for (auto& node : machine.hardware.kfd_nodes) {
    if (node.unique_id) node.unique_id = serials.replace(*node.unique_id);
  }
  for (auto& adapter : machine.hardware.adapters) {
    if (adapter.uuid) serials.replace_uuids_in(*adapter.uuid);
    for_each_text(adapter.mig_uuids, [&serials](std::string& uuid) { serials.replace_uuids_in(uuid); });
  }
  for (auto& file : machine.files) serials.replace_in_properties(file.second);
  for (auto& variable : machine.variables) {
    if (variable.first.ends_with("_VISIBLE_DEVICES")) serials.replace_uuids_in(variable.second);
  }
}

// A process can be named after anything: a script, a project, a customer.
void remove_process_names(Machine& machine) {
  if (!machine.memory) return;
  for (auto& process : machine.memory->processes) process.name.reset();
  for (auto& adapter : machine.memory->adapters) {
    for (auto& process : adapter.processes) process.name.reset();
  }
}

}  // namespace

ExaminedMachine without_private_names(ExaminedMachine machine, const PrivateNames& private_names) {
  remove_process_names(machine);
  NameReplacer replacer;
  for (const auto& user : private_names.users) replacer.add(user, "user");
  for (const auto& host : private_names.hosts) {
    replacer.add(host, "host");
    replacer.add(split_once(host, '.').first, "host");
  }
  for_each_text(machine, [&](const std::string& text) { replacer.add_home_owners(text); });

  // Names are looked for in paths alone: a user called `nvidia` must not rename the driver.
  auto variables = std::exchange(machine.variables, {});
  auto kernel_files = std::exchange(machine.files, {});
  const auto clean_path = [&](std::string& text) {
    if (!is_path(text)) return;
    remove_urls(text);
    replacer.replace_in(text);
  };
  for_each_text(machine, clean_path);
  for (auto& [name, value] : variables) {
    if (!is_path(value) && !is_setting(name, value)) value = "removed";
    clean_path(value);
  }
  machine.variables = std::move(variables);
  machine.files = std::move(kernel_files);
  replace_serial_numbers(machine);
  return machine;
}

}  // namespace gpuready
