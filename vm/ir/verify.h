// Checks the translator's own invariants, for tests and fuzzers. A broken one is our mistake and
// never the script's, so it is thrown as a std::logic_error.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "vm/ir/dominators.h"
#include "vm/ir/graph.h"

namespace ccs::ir {

// What the checks of every stage share. Blocks must be visited in the graph's order.
class InvariantCheck {
 public:
  // `step` names what has made or changed the code last.
  InvariantCheck(const Graph& graph, std::string_view step);

  void require(bool holds, std::string_view invariant) const;

  // Static single assignment, for values that are numbered in any way.
  void define(std::uint32_t value, BlockId block);
  void use(std::uint32_t value, BlockId block) const;

 private:
  Dominators check_order(const Graph& graph) const;

  const Function& function_;
  std::string_view step_;
  Dominators dominators_;
  std::unordered_map<std::uint32_t, BlockId> homes_;
};

// Checks what graph.h, ops.def and frame_map.h say of a graph.
void verify(const Graph& graph, std::string_view step);

}  // namespace ccs::ir
