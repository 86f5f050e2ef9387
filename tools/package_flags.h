// The options with which a command finds and loads native packages.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ccscript/package_manager.h"
#include "ccscript/script_host.h"
#include "tools/command.h"

namespace ccs::tools {

// Whatever fails here throws a Failure.
class PackageFlags {
 public:
  void declare(const Options& options);
  void declare_path(const Options& options);

  // Without --package-path, it has the folder that belongs to this program.
  PackageSearch search() const;
  // These load the packages of --package. The second first loads those that the project lists.
  PackageOptions to_load(ScriptHost* host = nullptr) const { return {search(), names_, host}; }
  PackageOptions for_project(Console& console, const std::string& folder, ScriptHost& host) const;
  // As to_load(), with their companions.
  PackageOptions for_tool(ScriptHost* host = nullptr) const {
    return {search(), names_, host, true};
  }

  // What scripts are compiled against for a PackageSession. No library is opened.
  std::vector<PackageInfo> headers(Console& console) const;

 private:
  std::vector<std::string> names_;
  std::vector<std::string> folders_;
};

// The packages that a command has loaded. Unless the options have a ScriptHost, it brings one along
// for packages that need it, so that the scripts of other packages keep the names of that layer.
class PackageSession {
 public:
  PackageSession(Engine& engine, Console& console, PackageOptions options);

  PackageManager& manager() { return *manager_; }

  // Its own ScriptHost runs the packages' systems and delivers their events. An error there is
  // thrown as an Error.
  bool has_frames() const { return own_host_.has_value(); }
  void frame();

 private:
  Diagnostics errors_;
  std::optional<ScriptHost> own_host_;
  std::optional<PackageManager> manager_;
};

}  // namespace ccs::tools
