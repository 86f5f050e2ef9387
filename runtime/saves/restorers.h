// What set_restorer and exclude_from_saves have been given.
#pragma once

#include <map>
#include <set>
#include <string>

#include "ccscript/saves.h"
#include "runtime/engine/engine_state.h"

namespace ccs::saves {

class Restorers {
 public:
  static Restorers& of(EngineState& state) {
    return state.extensions.get<Restorers>(Extensions::End::AfterObjects);
  }

  // Null if there is none.
  const EntityRestorer* find(const std::string& type) const {
    const auto found = by_type_.find(type);
    return found != by_type_.end() ? &found->second : nullptr;
  }
  bool is_excluded(const std::string& type) const { return excluded_.contains(type); }

  // Each of these two undoes the other.
  void set(const std::string& type, EntityRestorer restorer) {
    by_type_.erase(type);
    excluded_.erase(type);
    if (restorer.unserialise) by_type_.emplace(type, std::move(restorer));
  }
  void exclude(const std::string& type) {
    set(type, {});
    excluded_.insert(type);
  }

 private:
  std::map<std::string, EntityRestorer> by_type_;
  std::set<std::string> excluded_;
};

}  // namespace ccs::saves
