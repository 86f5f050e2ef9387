// A place for on-stack replacement (OSR), where the interpreter can pass a running call to native
// code: the start of its function, or of a loop. Both tiers start from the
// function's ir::optimised_graph, so they number blocks and values alike.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "vm/ir/graph.h"

namespace ccs {

struct OsrEntry {
  const Function* function;
  std::optional<std::uint32_t> loop_start;  // The position that the graph starts from.
  ir::BlockId block;
  ir::ValueList values{};        // All that are live there.
  std::vector<Address> slots{};  // Where the interpreter has each.
  const std::uint8_t* interpreted_code = nullptr;
};

}  // namespace ccs
