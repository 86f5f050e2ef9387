#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <sstream>

#include "support/os/files.h"
#include "support/os/process.h"
#include "support/os/programs.h"

namespace ccs {
namespace {

struct CommandLine {
  CommandLine(const std::string& path, const std::vector<std::string>& arguments) : words{path} {
    words.insert(words.end(), arguments.begin(), arguments.end());
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
  }

  std::vector<std::string> words;
  std::vector<char*> pointers;
};

}  // namespace

std::optional<std::string> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    return is_regular_file(name) ? std::optional(name) : std::nullopt;
  }
  std::istringstream folders(environment_variable("PATH"));
  for (std::string path; std::getline(folders, path, ':');) {
    if (path.empty()) continue;
    path.append("/").append(name);
    if (is_regular_file(path) && access(path.c_str(), X_OK) == 0) return path;
  }
  return std::nullopt;
}

std::error_code hand_over_to(const std::string& path, const std::vector<std::string>& arguments) {
  CommandLine line(path, arguments);
  // A signal that is ignored stays so in the new program.
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_DFL);
  execv(path.c_str(), line.pointers.data());
  const std::error_code error(errno, std::generic_category());
  prepare_standard_streams();
  return error;
}

std::error_code ChildProgram::start(const std::string& path,
                                    const std::vector<std::string>& arguments,
                                    const std::map<std::string, std::string>& variables) {
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  CommandLine line(path, arguments);
  sigset_t ignored;
  sigemptyset(&ignored);
  sigaddset(&ignored, SIGPIPE);
  sigaddset(&ignored, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  pid_t process = 0;
  const int error =
      posix_spawn(&process, path.c_str(), nullptr, &attributes, line.pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  process_ = process;
  return {error, std::generic_category()};
}

void ChildProgram::terminate(bool with_force) const {
  if (process_ > 0 && !status_) kill(static_cast<pid_t>(process_), with_force ? SIGKILL : SIGTERM);
}

std::optional<int> ChildProgram::poll() {
  constexpr int kSignalled = 128;  // As shells report it.
  if (int status = 0; !status_ && waitpid(static_cast<pid_t>(process_), &status, WNOHANG) > 0) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : kSignalled + WTERMSIG(status);
  }
  return status_;
}

}  // namespace ccs
