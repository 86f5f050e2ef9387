// The calls that lead from a game's entry points, and from what its global script and rooms do not
// call yet, to some functions of the API. A script function has a node for each set of constants
// that it is called with.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "ags/project/checks/callbacks.h"
#include "ags/project/checks/constant_propagation.h"

namespace ccs::project {

class CallGraph {
 public:
  struct Call : FoundCall {
    std::size_t target = 0;  // The callee's node, if it is a script function.
  };
  // A node, and one of its calls.
  struct Site {
    std::size_t node;
    std::size_t call;
  };
  struct Node {
    const Function* function;
    const Predefined* predefined = nullptr;  // Set if it is AGS's engine that calls it.
    std::vector<Call> calls{};
    std::vector<Site> callers{};
  };

  using ApiFilter = std::function<bool(std::string_view name)>;
  CallGraph(const GameCode& code, std::span<const EntryPoint> entry_points,
            const ApiFilter& is_wanted);

  const std::vector<Node>& nodes() const { return nodes_; }
  const Call& call_at(Site site) const { return nodes_[site.node].calls[site.call]; }
  Place place_of(Site site) const;
  // Whether the value is sure to be the player's character.
  bool is_player(const Known& value) const;
  // Whether it is the starting player, or a character that a script makes the player.
  bool is_ever_player(const Known& value) const;

 private:
  std::string_view character_name(const Known& value) const;

  const GameCode& code_;
  std::vector<Node> nodes_;
  std::unordered_set<std::string_view> players_;
  bool may_change_player_;
};

}  // namespace ccs::project
