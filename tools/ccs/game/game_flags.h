// For the commands that can run a whole project under the stand-in for AGS's engine.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ags/stand_in/play/program.h"
#include "tools/cli/compiling/compiler_flags.h"
#include "tools/cli/running/package_flags.h"

namespace ccs::tools {

bool is_project_file(const std::string& path);

class GameFlags {
 public:
  void declare(CLI::App& app);

  // Compiles the project that the operand means. Throws a Failure.
  stand_in::Program open(const std::string& operand, const CompilerFlags& flags,
                         const PackageFlags& packages, Console& console) const;

 private:
  std::vector<std::string> plugin_headers_;
};

}  // namespace ccs::tools
