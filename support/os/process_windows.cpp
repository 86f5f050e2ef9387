// What the C library passes as `char` is in the user's code page, so all is asked for in UTF-16.
#include <fcntl.h>
#include <io.h>

#include <cerrno>

#include "support/os/process.h"
#include "support/os/win32.h"

// It splits the command line for wmain. Microsoft documents it, but no header declares it.
extern "C" int __wgetmainargs(int* count, wchar_t*** arguments, wchar_t*** environment,
                              int expands_wildcards, int* new_mode);

namespace ccs {
namespace {

// Null if the stream is no console. Its settings go to `mode`.
HANDLE console_of(std::FILE* stream, DWORD& mode) {
  if (_isatty(_fileno(stream)) == 0) return nullptr;
  const auto handle = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
  return GetConsoleMode(handle, &mode) != FALSE ? handle : nullptr;
}

}  // namespace

std::vector<std::string> program_arguments(int /*argc*/, const char* const* /*argv*/) {
  int count = 0;
  int new_mode = 0;
  wchar_t** wide = nullptr;
  wchar_t** environment = nullptr;
  __wgetmainargs(&count, &wide, &environment, 1, &new_mode);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(win32::to_narrow(wide[i]));
  return arguments;
}

std::string program_path() {
  return win32::to_narrow(win32::fetch_text(
      [](wchar_t* buffer, DWORD room) { return GetModuleFileNameW(nullptr, buffer, room); }));
}

bool change_folder(const std::string& path) {
  return SetCurrentDirectoryW(win32::to_wide(path).c_str()) != FALSE;
}

std::string environment_variable(const char* name) {
  const std::wstring wide = win32::to_wide(name);
  return win32::to_narrow(win32::fetch_text([&](wchar_t* buffer, DWORD room) {
    return GetEnvironmentVariableW(wide.c_str(), buffer, room);
  }));
}

void prepare_standard_streams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  std::setvbuf(stderr, nullptr, _IONBF, 0);
}

// Since Windows 10, a console understands escape sequences once it is asked to.
bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  const HANDLE console = console_of(stream, mode);
  return console != nullptr &&
         (stream == stdin ||
          SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != FALSE);
}

bool is_console(std::FILE* stream) {
  DWORD mode = 0;
  return console_of(stream, mode) != nullptr;
}

// Windows has no name for standard output, and a file that a shell holds for it cannot be replaced.
bool leads_to_standard_output(const std::string& /*path*/) { return false; }

bool write_to_stream(std::FILE* stream, std::string_view bytes) {
  if (bytes.empty()) return true;
  DWORD mode = 0;
  const HANDLE console = console_of(stream, mode);
  if (console == nullptr) return std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size();

  const std::wstring text = win32::to_wide(bytes);
  DWORD written = 0;
  errno = EIO;
  return WriteConsoleW(console, text.data(), static_cast<DWORD>(text.size()), &written, nullptr) !=
         FALSE;
}

// Windows has no such profiler.
void append_to_perf_map(std::string_view /*line*/) {}

}  // namespace ccs
