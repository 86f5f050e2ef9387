// How to rebuild the bytecode's frames while translated code waits in a call. The values come from
// the KeepAlive after that call: one for each piece, and then, for each body, one for each of its
// registers and far arguments.
//
// A restore fills those values in again, but they may come from other code: a callee that had
// returned before the wait, and is inlined here, may have been edited since. So what follows a wait
// must assume nothing about them, such as how they relate to each other or which tests they have
// passed. Each goes through a Barrier while the graph is optimised. All that can be known across
// one is that a value is a constant, an address in the frame, or the same as another value.
// Adoption checks those three.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "vm/core/live_registers.h"

namespace ccs::ir {

struct FrameMap {
  // Bytes of the stack that are not in memory. Offsets count from the translated function's frame.
  struct Piece {
    std::int32_t offset;
    std::uint32_t size;
  };

  // The translated function, or one that was inlined. See CanonicalFrame.
  struct Body {
    const Function* function;
    std::uint32_t position;
    std::int32_t sp;
    RegisterSet registers;
    std::uint32_t far_depth = 0;
    std::optional<std::uint32_t> next_arguments{};
    bool next_has_object = false;
  };

  std::vector<Piece> pieces;
  std::vector<Body> bodies;  // Outermost first.
};

}  // namespace ccs::ir
