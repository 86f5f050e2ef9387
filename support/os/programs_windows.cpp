#include <cstdlib>
#include <sstream>

#include "support/os/files.h"
#include "support/os/paths.h"
#include "support/os/process.h"
#include "support/os/programs.h"
#include "support/os/win32.h"

namespace ccs {
namespace {

// As CommandLineToArgvW reads it: backslashes count double only before a quote.
std::string quoted_argument(const std::string& argument) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char c : argument) {
    if (c == '"') text.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, '\\') + '"';
}

}  // namespace

// SearchPathW would try the current folder first.
std::optional<std::string> find_program(const std::string& name) {
  const std::string file = extension_of(name) == ".exe" ? name : name + ".exe";
  if (file_name(name) != name) return is_regular_file(file) ? std::optional(file) : std::nullopt;
  std::istringstream folders(environment_variable("PATH"));
  for (std::string folder; std::getline(folders, folder, ';');) {
    std::erase(folder, '"');
    const std::string path = join_paths(folder, file);
    if (!folder.empty() && is_regular_file(path)) return path;
  }
  return std::nullopt;
}

std::error_code ChildProgram::start(const std::string& path,
                                    const std::vector<std::string>& arguments,
                                    const std::map<std::string, std::string>& variables) {
  for (const auto& [name, value] : variables) {
    SetEnvironmentVariableW(win32::to_wide(name).c_str(), win32::to_wide(value).c_str());
  }
  const std::string program = canonical_path(path);
  std::string line = quoted_argument(program);
  for (const std::string& argument : arguments) line += ' ' + quoted_argument(argument);
  std::wstring wide_line = win32::to_wide(line);
  STARTUPINFOW start{};
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
  start.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
  start.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  PROCESS_INFORMATION process{};
  if (CreateProcessW(win32::to_wide(program).c_str(), wide_line.data(), nullptr, nullptr, TRUE, 0,
                     nullptr, nullptr, &start, &process) == FALSE) {
    return win32::last_error();
  }
  CloseHandle(process.hThread);
  process_ = reinterpret_cast<std::intptr_t>(process.hProcess);
  return {};
}

void ChildProgram::terminate(bool /*with_force*/) const {
  if (process_ != 0 && !status_) TerminateProcess(reinterpret_cast<HANDLE>(process_), 0);
}

std::optional<int> ChildProgram::poll() {
  auto* const process = reinterpret_cast<HANDLE>(process_);
  if (DWORD status = 0; !status_ && WaitForSingleObject(process, 0) == WAIT_OBJECT_0) {
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    status_ = static_cast<int>(status);
  }
  return status_;
}

std::error_code hand_over_to(const std::string& path, const std::vector<std::string>& arguments) {
  constexpr DWORD kPause = 100;
  ChildProgram child;
  if (const std::error_code error = child.start(path, arguments, {})) return error;
  for (;; Sleep(kPause)) {
    if (const std::optional<int> status = child.poll()) std::exit(*status);
  }
}

}  // namespace ccs
