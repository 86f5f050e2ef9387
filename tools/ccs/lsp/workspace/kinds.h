// The three kinds of workspace, and which of them a file belongs to. All paths are absolute.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ccscript/project_settings.h"
#include "tools/ccs/lsp/workspace/workspace.h"
#include "tools/cli/compiling/compiler_flags.h"
#include "tools/cli/running/package_flags.h"

namespace ccs::lsp {

// What the command line says. It must outlive the workspaces.
struct Setup {
  tools::Console& console;
  tools::CompilerFlags compiler{};
  std::vector<std::string> plugin_headers{};  // For games.
  std::vector<std::string> headers{};         // For entries and loose scripts, as are the rest.
  std::vector<std::string> events{};
  tools::PackageFlags packages{};
};

std::unique_ptr<Workspace> open_game(const std::string& project, const Setup& setup);
// `folder` has Scripts in it.
std::unique_ptr<Workspace> open_entries(const std::string& folder, const Setup& setup);
// `folder` ends in a slash, or is empty for texts that are in no file yet. Unless it `is_root` of
// the editor, only its open files get diagnostics.
std::unique_ptr<Workspace> open_loose_scripts(const std::string& folder, bool is_root,
                                              const Setup& setup);

// The folder whose entries the file is a part of.
std::optional<std::string> find_entries_folder(const std::string& path, std::string_view text);

// The scripts and headers in a folder, whose path ends in a slash, in the order of their names.
std::vector<std::string> sources_in(const std::string& folder);

}  // namespace ccs::lsp
