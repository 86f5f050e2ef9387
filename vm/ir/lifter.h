// Lifts bytecode to the IR by running it on SSA values instead of numbers. The registers, the far
// stack and most of the script stack dissolve, and small callees are lifted in place.
#pragma once

#include "vm/core/environment.h"
#include "vm/ir/frame_model.h"
#include "vm/ir/graph.h"

namespace ccs::ir {

// No function with more parameters is translated, nor one that passes more.
inline constexpr std::uint32_t kMostArguments = 64;

enum class Inlining { On, Off };

struct Lifted {
  Graph graph;
  // For a `loop_start`: its block, whose parameters are those of graph.loop_start.
  BlockId start = BlockId::None;
};

// The graph is only right if `cells` did not change meanwhile, and every Local that is really used
// lies in a resident cell. Throws Untranslatable.
Lifted lift(const Function& function, const Environment& environment, Cells& cells,
            Inlining inlining, std::optional<std::uint32_t> loop_start);

}  // namespace ccs::ir
