// Loads native packages into an engine, and unloads them. The static library is ccscript::packages,
// and docs/packages.md is the guide.
//
// A package is trusted native code. None is loaded unless the host asks for it, and script cannot
// ask. Every failure names the package and the cause, and leaves the engine as it was.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/diagnostic.h"
#include "ccscript/object.h"
#include "ccscript/package_search.h"

namespace ccs {

class Engine;
class ScriptHost;

namespace packages {
class LoadedPackages;
}

struct PackageOptions {
  PackageSearch search{};
  // The packages that PackageManager's constructor loads.
  std::vector<std::string> load_at_start{};
  // Needed by packages with events, factories or systems. They also work with any later ScriptHost.
  ScriptHost* script_host = nullptr;
  // For tools: each package brings its companion, and is refused if that cannot be loaded.
  bool loads_companions = false;
  // Where shared libraries are copied before loading. If empty, the system's temporary folder.
  std::string shadow_folder{};
};

class PackageManager {
 public:
  // The engine must outlive the manager and must not be moved. First bind whatever the packages use
  // from the host. Throws Error if `load_at_start` cannot be loaded.
  explicit PackageManager(Engine& engine, PackageOptions options = {});
  PackageManager(const PackageManager&) = delete;
  PackageManager& operator=(const PackageManager&) = delete;
  // Packages that are still loaded stay until the engine ends.
  ~PackageManager();

  // Loading, unloading and reloading fail with "engine-busy" while a script is running, suspended
  // or paused.

  // Loads a package, after its dependencies. Packages that are already loaded are left alone.
  Result<void> load(std::string_view name);
  // Loads every package that is found. If one fails, none is loaded.
  Result<void> load_all();
  // Fails with "package-in-use", and a note for each reason, while the package has live objects or
  // a loaded package or a linked module depends on it. Its dependencies stay loaded.
  Result<void> unload(std::string_view name);
  // Loads the package's current build in place of the old one. Fails as unload() does, so unlink
  // dependent entries first with ScriptHost::stop(). If the new build fails, the old one stays
  // loaded. The old one is restarted only if the failure was in the new one's on_load.
  Result<void> reload(std::string_view name);

  // The loaded packages, each after its dependencies.
  std::vector<PackageInfo> loaded() const;

  // Passes the bytes to the loader for the name's extension. No file is read.
  Result<Object> load_asset(std::string_view name, std::string_view bytes);

  // What a companion's inspector says of an object, or of an entity's bytes in a save. Returns
  // nothing if the type has no inspector, or if the inspector fails.
  std::optional<std::string> inspect(const Object& object);
  std::optional<std::string> inspect(std::string_view type, std::string_view bytes);

 private:
  packages::LoadedPackages* packages_;  // Owned by the engine.
};

}  // namespace ccs
