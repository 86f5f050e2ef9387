#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <sstream>

#include "support/os/files.h"
#include "support/os/process.h"
#include "support/os/programs.h"

namespace ccs {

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
  std::vector<std::string> words{path};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  // A signal that is ignored stays so in the new program.
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_DFL);
  execv(path.c_str(), pointers.data());
  const std::error_code error(errno, std::generic_category());
  prepare_standard_streams();
  return error;
}

}  // namespace ccs
