#include "cli/output.h"

#include "base/credentials.h"
namespace gpuready {

void print(std::string_view text) { write_text(Stream::output, text); }

void print_message(std::string_view text) { write_text(Stream::error, text); }

void print_warning(const std::string& warning) { print_message(style_for(Stream::error).warning(warning)); }

void print_warnings(const std::vector<std::string>& warnings) {
  for (const auto& warning : warnings) print_warning(warning);
}

int print_text(const Context& context, std::string_view text) {
  const std::string whole(text);
  print(context.json ? Json::object({{"text", whole}}).document() : whole);
  return exit_done;
}

int print_error(const Error& error, int status) {
  // A mistyped command line is quoted back, and may hold an index's password.
  print_message(Redactor()(style_for(Stream::error).error(error)));
  return status;
}

}  // namespace gpuready
