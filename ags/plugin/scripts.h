// A game's scripts in our engine: linking them, finding their functions, and reloading them.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ags/bundle/bundle.h"
#include "ags/plugin/bridge.h"
#include "ccscript/saves.h"

namespace ccs::plugin {

// What a stub's key stands for.
struct Callback {
  std::optional<detail::Target> function;  // Nothing if the scripts do not have it.
  std::vector<BoundType> parameters{};
  std::optional<ModuleId> room{};
};

struct Reloaded {
  Diagnostics losses{};
  std::vector<std::string> keys_to_start{};  // For the game_start of each new module.
};

// Whatever fails throws an Error.
class Scripts {
 public:
  // Links all but the rooms, which wait until they are needed.
  Scripts(Bridge& bridge, bundle::Bundle its_bundle);

  const bundle::Bundle& bundle() const { return bundle_; }

  // Valid until the next call of any member.
  const Callback& find(std::string_view key);

  // Gives a room its initial state.
  void reset_room(std::string_view key);
  // Does nothing if there is no room of this name.
  void link_room_called(const std::string& name);

  // If this fails, the old code goes on.
  Reloaded reload(bundle::Bundle next);

 private:
  using Bundled = bundle::BundledScript;

  void bind_imports(const bundle::Bundle& wanted);
  void link_modules();
  Script empty_script(const std::string& name) const;
  const Bundled* find_script(std::string_view key, std::string_view function) const;
  ModuleId link_room(const Bundled& room);
  Callback look_up(std::string_view key);
  std::vector<ModuleVersion> versions_in(const bundle::Bundle& next) const;

  Bridge& bridge_;
  bundle::Bundle bundle_;
  std::set<std::string> bound_;
  std::map<std::string, ModuleId> linked_;  // By name.
  std::map<std::string, Callback, std::less<>> callbacks_;
};

}  // namespace ccs::plugin
