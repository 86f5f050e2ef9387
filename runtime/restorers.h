// What set_restorer has been given.
#pragma once

#include <map>
#include <string>

#include "ccscript/saves.h"
#include "runtime/host.h"

namespace ccs::detail {

struct Restorers {
  // Null if there is none.
  static const EntityRestorer* find(const Host& host, const std::string& type) {
    if (host.restorers == nullptr) return nullptr;
    const auto found = host.restorers->by_type.find(type);
    return found != host.restorers->by_type.end() ? &found->second : nullptr;
  }

  static void set(Host& host, const std::string& type, EntityRestorer restorer) {
    if (host.restorers == nullptr) host.restorers = std::make_shared<Restorers>();
    host.restorers->by_type.erase(type);
    if (restorer.unserialise) host.restorers->by_type.emplace(type, std::move(restorer));
  }

  std::map<std::string, EntityRestorer> by_type;
};

}  // namespace ccs::detail
