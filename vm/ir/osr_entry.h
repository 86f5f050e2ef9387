// A place for on-stack replacement (OSR), where the interpreter and native code can pass a running
// call to each other: the start of its function, or of a block. Both tiers start from the
// function's ir::optimised_graph, so they number blocks and values alike.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/ir/graph.h"

namespace ccs {

struct OsrEntry {
  const Function* function;
  ir::BlockId block;
  std::vector<ir::ValueId> values{};  // All that are live there.
  std::vector<Address> slots{};       // Where the interpreter has each.
  const std::uint8_t* interpreted_code = nullptr;

  // For a loop of a function that may yield: the blocks that may, and those that return. Native
  // code stops short of them. It fills the slots of the one that it has come to, and returns its
  // index.
  std::vector<const OsrEntry*> exits{};
};

}  // namespace ccs
