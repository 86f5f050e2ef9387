// The options of the commands that compile a whole AGS project.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ccscript/project.h"
#include "tools/ccs/build/watched_files.h"
#include "tools/cli/compiling/compiler_flags.h"

namespace ccs::tools {

inline constexpr const char* kProjectHelp =
    "Game.agf, or the folder that holds it; by default the nearest";

struct OpenProject {
  Project project;
  ProjectSettings settings;
  BuildOptions options;
};

// The Game.agf that an operand means, which may be empty. Throws a Failure if there is none.
std::string locate_project(const std::string& operand);

class ProjectFlags {
 public:
  ProjectFlags() = default;
  // For a command that has declared these itself.
  ProjectFlags(CompilerFlags flags, std::vector<std::string> plugin_headers)
      : plugin_headers_(std::move(plugin_headers)), flags_(std::move(flags)) {}

  void declare(CLI::App& app);

  // Reads Game.agf, the settings and the headers as they are now. `watched`, unless it is null,
  // gets these and all that a build reads. Throws a Failure.
  OpenProject open(const std::string& path, Console& console,
                   WatchedFiles* watched = nullptr) const;

 private:
  std::optional<std::uint32_t> jobs_;
  std::vector<std::string> plugin_headers_;
  std::string version_;
  CompilerFlags flags_;
};

}  // namespace ccs::tools
