// The basic blocks of a function's bytecode.
//
// `&&`, `||` and AGS 3.6's `break` jump to a conditional jump whose outcome they already know. Such
// edges are led straight to where they end up.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "linker/program.h"
#include "vm/base/small_vector.h"

namespace ccs::ir {

struct FlowBlock {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;  // A jump or RET is the last instruction, if there is one.
  // Indices of blocks. For a conditional jump, the first is where it goes when it is not taken.
  SmallVector<std::uint32_t, 2> successors{};
  bool starts_loop = false;
  bool is_in_loop = false;
};

// What no edge may be led past.
struct FlowStops {
  std::optional<std::uint32_t> position{};
  bool lines = false;
};

// In reverse postorder. Running off the end of the function leads to an empty block there.
std::vector<FlowBlock> find_flow_blocks(const Function& function, FlowStops stops);

}  // namespace ccs::ir
