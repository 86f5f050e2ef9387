// The options that every command has for the scripts that it compiles.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ccscript/compiler.h"
#include "ccscript/project_settings.h"
#include "tools/cli/command.h"

namespace ccs::tools {

inline constexpr const char* kEncodingHelp =
    "The encoding of files that name none; UTF-8 by default";

// Each member is what the command line or the game's settings said, and empty if neither did.
struct CompilerFlags {
  std::string dialect;
  std::vector<std::string> macros;
  std::string api_header;
  std::string api_level;
  std::string compat_level;
  std::string encoding;
  std::vector<std::string> warnings;
  bool strip = false;
  bool right_to_left = false;
  bool old_strings = false;
  bool ignores_settings = false;
  ProjectSettings settings;

  void declare(CLI::App& app);
  // Leaves out the settings that a project makes for itself.
  void declare_for_project(CLI::App& app);

  // Fills in what the command line has left open from the settings beside a Game.agf. Throws a
  // Failure if they are wrong.
  void add_settings(const std::string& project);
  // The same for loose scripts, if the first of the paths, or else this folder, lies in a project.
  void add_settings_near(const std::vector<std::string>& paths);

  // Nothing if the header does not tell.
  std::optional<Dialect> dialect_of_api_header() const;

  // These throw a Failure if a macro, level or warning is not one that `base` could have. For loose
  // scripts, the API header gives the dialect unless --ags does.
  CompileOptions applied_to(CompileOptions base = {}) const;
  CompileOptions applied_to_project(CompileOptions base) const;

 private:
  CompileOptions apply(CompileOptions base, std::span<const std::string_view> more_warnings) const;
};

// "v321, v330, ..., Highest".
std::string list_api_levels(Dialect dialect);

}  // namespace ccs::tools
