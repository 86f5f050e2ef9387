// The packages that a command has loaded. Unless the options have a ScriptHost, it brings one along
// for packages that need it, so that the scripts of other packages keep the names that the
// framework would bind.
#pragma once

#include <optional>
#include <vector>

#include "ccscript/package_manager.h"
#include "ccscript/script_host.h"
#include "tools/cli/console.h"

namespace ccs::tools {

bool need_script_host(const std::vector<PackageInfo>& packages);

class PackageSession {
 public:
  PackageSession(Engine& engine, Console& console, PackageOptions options);

  PackageManager& manager() { return *manager_; }

  // Its own ScriptHost runs the packages' systems and delivers their events. An error there is
  // thrown as an Error.
  bool has_frames() const { return own_host_.has_value(); }
  void frame();
  // Its own ScriptHost, or null. It has the listeners and the events that a save must keep.
  ScriptHost* own_host() { return own_host_ ? &*own_host_ : nullptr; }

 private:
  Diagnostics errors_;
  std::optional<ScriptHost> own_host_;
  std::optional<PackageManager> manager_;
};

}  // namespace ccs::tools
