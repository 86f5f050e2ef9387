// Loads native packages into an engine, and takes them out again. The library is
// ccscript::packages, and docs/packages.md is the guide.
//
// A package is trusted native code. None is loaded unless the host asks for it, and script has no
// way to. Whatever fails names the package and the cause, and leaves the engine as it was.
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
  // Loaded by the constructor.
  std::vector<std::string> load_at_start{};
  // For packages with events, factories or systems. They also work with the engine's later hosts.
  ScriptHost* script_host = nullptr;
  // For tools: each package brings its companion, and is refused if that cannot be loaded.
  bool loads_companions = false;
  // Where the copies of libraries are made. If empty, the system's temporary folder.
  std::string shadow_folder{};
};

class PackageManager {
 public:
  // The engine must outlive the manager and stay where it is. Bind first what packages use of the
  // host's. Throws Error if `load_at_start` cannot be loaded.
  explicit PackageManager(Engine& engine, PackageOptions options = {});
  PackageManager(const PackageManager&) = delete;
  PackageManager& operator=(const PackageManager&) = delete;
  // Packages that are still loaded stay until the engine ends.
  ~PackageManager();

  // These four are refused with "engine-busy" while a script is running, suspended or paused.

  // Loads its dependencies first. What is loaded already stays as it is.
  Result<void> load(std::string_view name);
  // All that are found, or none.
  Result<void> load_all();
  // Refused with "package-in-use", and a note for each obstacle, while it has objects or a loaded
  // package or a linked module depends on it. Its dependencies stay.
  Result<void> unload(std::string_view name);
  // Refused as unload() is. ScriptHost::stop() takes the entries out of the way. If the new build
  // fails, the old one stays loaded. Only after a failure in the new one's on_load does the old one
  // have to start afresh.
  Result<void> reload(std::string_view name);

  // Each after its dependencies.
  std::vector<PackageInfo> loaded() const;

  // Gives the bytes to the loader for the name's extension. No file is read.
  Result<Object> load_asset(std::string_view name, std::string_view bytes);

  // What a companion's inspector says of an object, or of an entity's bytes in a save. Nothing if
  // it has none, or if that fails.
  std::optional<std::string> inspect(const Object& object);
  std::optional<std::string> inspect(std::string_view type, std::string_view bytes);

 private:
  packages::LoadedPackages* packages_;  // The engine's.
};

}  // namespace ccs
