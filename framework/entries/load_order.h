// Puts entries in the order of their dependencies, from their manifests alone.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ccscript/script_host.h"

namespace ccs::framework {

// Entries are known by their places among the manifests.
struct LoadOrder {
  struct Edge {
    std::optional<std::size_t> target{};
    DependencyStatus status = DependencyStatus::Missing;  // Never Failed, which no manifest shows.
    std::string circle{};                                 // "a -> b -> a"
  };

  // Each comes after its dependencies that are Ok, and otherwise as it was given.
  std::vector<std::size_t> order;
  std::vector<std::vector<Edge>> edges;  // Parallel to the manifests, and to their dependencies.
};

LoadOrder find_load_order(std::span<const Manifest* const> manifests);

}  // namespace ccs::framework
