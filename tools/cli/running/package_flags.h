// The options with which a command finds and loads native packages.
#pragma once

#include <string>
#include <vector>

#include "ccscript/package_manager.h"
#include "ccscript/script_host.h"
#include "tools/cli/command.h"

namespace ccs::tools {

// Whatever fails here throws a Failure.
class PackageFlags {
 public:
  void declare(CLI::App& app);
  void declare_path(CLI::App& app);

  bool names_any() const { return !names_.empty(); }

  // Without --package-path, it has the folder that belongs to this program.
  PackageSearch search() const;
  // These load the packages of --package. The second first loads those that the project lists.
  PackageOptions to_load(ScriptHost* host = nullptr) const { return {search(), names_, host}; }
  PackageOptions for_project(Console& console, const std::string& folder, ScriptHost& host) const;
  // As to_load(), with their companions.
  PackageOptions for_tool(ScriptHost* host = nullptr) const {
    return {search(), names_, host, true};
  }

  // What scripts are compiled against for a PackageSession. No shared library is opened.
  std::vector<PackageInfo> headers(Console& console) const;

 private:
  std::vector<std::string> names_;
  std::vector<std::string> folders_;
};

}  // namespace ccs::tools
