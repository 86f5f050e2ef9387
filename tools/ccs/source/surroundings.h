// What `ccs fmt` and `ccs doc` take from the game that a file lies in, if it lies in one.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "ccscript/project.h"
#include "ccscript/project_settings.h"
#include "tools/cli/command.h"

namespace ccs::tools {

struct Surroundings {
  ProjectSettings settings{};
  std::string encoding{};
  std::optional<Project> project{};
};

class SurroundingsFinder {
 public:
  // Adds --encoding and --no-settings.
  void declare(CLI::App& app);
  // Reads each game once. Throws a Failure if its Game.agf or its settings are wrong.
  const Surroundings& around(const std::string& path);

 private:
  std::string encoding_;
  bool ignores_settings_ = false;
  std::map<std::string, Surroundings> known_;  // By the path of Game.agf, or by the empty one.
};

}  // namespace ccs::tools
