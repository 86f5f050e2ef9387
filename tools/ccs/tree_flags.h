// The options with which a command finds and compiles the entries of Scripts folders.
#pragma once

#include <string>
#include <vector>

#include "ccscript/script_tree.h"
#include "tools/cli/compiling/compiler_flags.h"

namespace ccs::tools {

class TreeFlags {
 public:
  void declare(CLI::App& app);

  // The folder that has Scripts in it.
  std::string project() const;
  // Throws a Failure if the root has no Scripts folder.
  ScriptTreeOptions tree_options(Console& console) const;
  bool warnings_are_errors() const { return compiler_flags_.applied_to().warnings_are_errors; }

  // Throws a Failure for an output that would replace the API header, or any script or header:
  // which of those will be read is not known before they are compiled.
  void check_output(const std::string& path) const;

 private:
  std::string root_;
  std::vector<std::string> data_paths_;
  CompilerFlags compiler_flags_;
};

}  // namespace ccs::tools
