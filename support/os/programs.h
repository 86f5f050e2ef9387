// Finds and starts other programs.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace ccs {

// The path of the program. A name without a folder is looked for on the PATH.
std::optional<std::string> find_program(const std::string& name);

// Runs the program in this one's place, with its streams and its exit status, and no shell between.
// It returns only if the program cannot be started. Flush standard output first.
std::error_code hand_over_to(const std::string& path, const std::vector<std::string>& arguments);

// Another program, which runs beside this one with the same streams.
class ChildProgram {
 public:
  // `variables` are added to its environment, and to this program's. Returns why it cannot start.
  std::error_code start(const std::string& path, const std::vector<std::string>& arguments,
                        const std::map<std::string, std::string>& variables);
  // Its exit status, once it has ended.
  std::optional<int> poll();
  // Asks it to end. With force, and always on Windows, it has no say.
  void terminate(bool with_force) const;

 private:
  std::intptr_t process_ = 0;
  std::optional<int> status_;
};

}  // namespace ccs
