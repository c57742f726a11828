#include <fcntl.h>
#include <io.h>

#include <cstdio>

#include "host/console.h"
#include "host/win32.h"

namespace gpuready {
namespace {

HANDLE handle_of(Stream stream) {
  if (stream == Stream::input) return ::GetStdHandle(STD_INPUT_HANDLE);
  return ::GetStdHandle(stream == Stream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

// The console is shared with the shell, so its mode is put back.
void write_to_console(HANDLE console, DWORD mode, std::wstring_view text) {
  ::SetConsoleMode(console, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  DWORD count = 0;
  while (!text.empty() && ::WriteConsoleW(console, text.data(), static_cast<DWORD>(text.size()), &count, nullptr)) {
    text.remove_prefix(count);
  }
  ::SetConsoleMode(console, mode);
}

}  // namespace

std::vector<std::string> program_arguments(int /*count*/, char** /*words*/) {
  int count = 0;
  wchar_t** words = ::CommandLineToArgvW(::GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(from_wide(words[i]));
  ::LocalFree(words);
  return arguments;
}

bool is_terminal(Stream stream) {
  DWORD mode = 0;
  return ::GetConsoleMode(handle_of(stream), &mode) != 0;
}

void write_text(Stream stream, std::string_view text) {
  if (DWORD mode = 0; ::GetConsoleMode(handle_of(stream), &mode)) {
    return write_to_console(handle_of(stream), mode, to_wide(text));
  }
  std::FILE* file = stream == Stream::output ? stdout : stderr;
  ::_setmode(::_fileno(file), _O_BINARY);
  std::fwrite(text.data(), 1, text.size(), file);
  std::fflush(file);
}

}  // namespace gpuready
