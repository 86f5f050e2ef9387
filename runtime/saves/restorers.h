// What set_restorer and exclude_from_saves have been given.
#pragma once

#include <map>
#include <set>
#include <string>

#include "ccscript/saves.h"
#include "runtime/engine/engine_state.h"

namespace ccs::detail {

struct Restorers {
  // Null if there is none.
  static const EntityRestorer* find(const Host& host, const std::string& type) {
    if (host.restorers == nullptr) return nullptr;
    const auto found = host.restorers->by_type.find(type);
    return found != host.restorers->by_type.end() ? &found->second : nullptr;
  }

  static bool is_excluded(const Host& host, const std::string& type) {
    return host.restorers != nullptr && host.restorers->excluded.contains(type);
  }

  // Each of these two undoes the other.
  static void set(Host& host, const std::string& type, EntityRestorer restorer) {
    if (host.restorers == nullptr) host.restorers = std::make_shared<Restorers>();
    host.restorers->by_type.erase(type);
    host.restorers->excluded.erase(type);
    if (restorer.unserialise) host.restorers->by_type.emplace(type, std::move(restorer));
  }
  static void exclude(Host& host, const std::string& type) {
    set(host, type, {});
    host.restorers->excluded.insert(type);
  }

  std::map<std::string, EntityRestorer> by_type;
  std::set<std::string> excluded;
};

}  // namespace ccs::detail
