// A game that is ready to run under the stand-in for AGS's engine: its scripts, compiled so that
// they reach the engine only through calls, and what it starts with. Any number of sessions can
// share it. docs/stand-in.md says what is modelled.
#pragma once

#include "ags/project/engine_names.h"
#include "ags/stand_in/model/model.h"
#include "ccscript/project.h"

namespace ccs::stand_in {

struct Program {
  Setup setup;
  Model model;

  std::vector<Script> modules{};  // The global script is the last.
  std::optional<Script> dialogs{};
  std::map<int, Script> rooms{};

  CompileOptions options{};
  std::vector<SourceFile> headers{};  // All that a script sees, the API header first.
  project::EngineNames declared{};    // By the API header and those of plugins.
  bool has_plugins = false;
  std::string code_page{};
  std::string path{};                // Of Game.agf.
  std::vector<std::string> files{};  // All that were read.

  // For each dialog, by the name that messages give it: the line of Game.agf of each of its own.
  ByName<std::vector<std::uint32_t>> dialog_lines{};

  std::vector<const Script*> scripts() const;
};

// Fails with the errors of the project's scripts.
Result<Program> compile_project(const Project& project, BuildOptions options);
// A small game without scripts, for modules that are compiled with these options and this header.
Program default_program(const CompileOptions& options, const SourceFile& api_header);

// The options for scripts that are to run under the stand-in.
CompileOptions for_stand_in(CompileOptions options);

}  // namespace ccs::stand_in
