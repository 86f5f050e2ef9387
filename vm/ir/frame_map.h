// How to rebuild the bytecode's frames while translated code waits in a call. The values come from
// the KeepAlive after that call: one for each piece, and then, for each body, one for each of its
// registers and far arguments.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "vm/core/canonical_task.h"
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
    std::optional<std::int32_t> object{};  // Where the stack has a copy of `this`.
  };

  std::vector<Piece> pieces;
  std::vector<Body> bodies;  // Outermost first.
};

// Where a value of a FrameMap is while its call lasts.
struct ValueSource {
  enum class Kind : std::uint8_t {
    Constant,
    InFrame,  // The address this far into the frame.
    Live,     // The one with this index, of the words that the tier keeps across the call.
  };

  Kind kind;
  Word value;
};

// A map, as a tier has laid it out.
struct FrameRecord {
  FrameMap map;
  std::vector<ValueSource> sources;

  // Adds the bytecode's frames to the task, and fills in their part of its stack.
  void describe(std::span<const Word> live_values, Address frame, CanonicalTask& task) const;
  // Zeroes the pieces in a task's copy of the stack.
  void clear_pieces(Address frame, std::span<std::uint8_t> stack) const;
};

using RecordVisitor =
    std::function<void(const FrameRecord&, std::span<const Word> live_values, Address frame)>;

}  // namespace ccs::ir
