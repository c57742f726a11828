#include "cli/help.h"

#include "app/terminal.h"
#include "base/format.h"

namespace gpuready {
namespace {

std::string usage(const CommandEntry& command, const std::vector<Option>& own) {
  auto line = sprint("gpuready {} [OPTIONS]", command.name.empty() ? "[COMMAND]" : command.name);
  for (const auto& option : own) {
    if (!option.name.starts_with('-')) line += sprint(" {}", option.value_name);
  }
  return command.starts_a_program ? line + " -- COMMAND..." : line;
}

std::string option_lines(const std::vector<Option>& options, const Style& style) {
  std::string text;
  for (const auto& option : options) {
    const auto name = option.name.starts_with('-') ? replace_all(option.name, ",", ", ") + " " : "";
    text += style.item(sprint("  {:<22} ", name + std::string(option.value_name)), option.help);
  }
  return text;
}

}  // namespace

std::string help_text(const CommandEntry& command, const std::vector<Option>& own, const std::vector<Option>& common) {
  const auto style = style_for(Stream::output);
  auto text = sprint("{}\n\n{} {}\n", command.summary, style.strong("Usage:"), usage(command, own));
  const auto add_section = [&](std::string_view title, const std::string& body) {
    if (!body.empty()) text += sprint("\n{}\n{}", style.strong(title), body);
  };
  if (command.name.empty()) {
    std::string lines;
    for (const auto* entry : all_commands().subspan(1))
      lines += style.item(sprint("  {:<10} ", entry->name), entry->summary);
    add_section("Commands:", lines);
  }
  add_section("Options:", option_lines(own, style));
  add_section("Options of every command:", option_lines(common, style));
  add_section("Examples:", "  " + replace_all(command.examples, "\n", "\n  ") + "\n");
  return text;
}

}  // namespace gpuready
