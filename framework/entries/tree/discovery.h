// Walks Scripts folders for their entries.
#pragma once

#include <string>
#include <vector>

#include "ccscript/script_tree.h"

namespace ccs::framework {

struct ScriptsFolder {
  std::string parent;  // No source may lie outside this. Empty for the current folder.
  bool is_root;        // Else it is that of a data path.

  std::string path() const;
};

// Data paths come first. A root without such a folder adds a warning.
std::vector<ScriptsFolder> find_scripts_folders(const ScriptTreeOptions& options,
                                                Diagnostics& problems);

struct FoundEntry {
  Manifest manifest;
  ScriptsFolder folder;
};

// By folder, and then by name. An entry of a root takes the place of a data path's with its id. Of
// any others with one id, the first is given, with an error. So is a file that was meant as an
// entry but cannot be read as one.
std::vector<FoundEntry> find_entries(const ScriptTreeOptions& options, Diagnostics& problems);

// The scripts and headers in the folder, at any depth.
std::vector<std::string> find_sources(const ScriptsFolder& folder);

}  // namespace ccs::framework
