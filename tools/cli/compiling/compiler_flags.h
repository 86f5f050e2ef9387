// The options that every command has for the scripts that it compiles.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ccscript/compiler.h"
#include "tools/cli/command.h"

namespace ccs::tools {

inline constexpr const char* kEncodingHelp =
    "The encoding of files that name none; UTF-8 by default";

// Each member is what the command line said, and empty if it said nothing.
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

  void declare(CLI::App& app);
  // Leaves out the settings that a project makes for itself.
  void declare_for_project(CLI::App& app);

  // For commands that take it in place of --ags. Nothing if the header does not tell.
  std::optional<Dialect> dialect_of_api_header() const;

  // Throws a Failure if a macro, level or warning is not one that `base` could have.
  // `more_warnings` are the ids of those that the command gives besides the compiler's.
  CompileOptions applied_to(CompileOptions base = {},
                            std::span<const std::string_view> more_warnings = {}) const;
};

// "v321, v330, ..., Highest".
std::string list_api_levels(Dialect dialect);

}  // namespace ccs::tools
