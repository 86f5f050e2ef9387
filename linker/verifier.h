// Checks a script before it is linked, in time linear in its size. The tiers rely on this:
//
// - The code is a sequence of whole instructions, with valid opcodes and registers.
// - It divides into functions, and no jump that can be reached leaves its function.
// - SP changes only by constants, so each instruction runs at one stack depth. The same holds for
//   the far stack, and neither is popped below the function's own part.
// - Each call directly follows the LITTOREG that names its target.
// - Fixups and exports lead to what they claim to.
//
// Values and addresses are not checked; the arena makes any of them harmless. Control may run off
// the end of a function, as in some of AGS 4.0's objects: the function then returns 0.
#pragma once

#include <cstdint>
#include <vector>

#include "ccscript/diagnostic.h"
#include "ccscript/script.h"
#include "linker/source_map.h"

namespace ccs {

struct FunctionBounds {
  std::uint32_t entry = 0;
  std::uint32_t end = 0;
  std::uint32_t frame_size = 0;       // The greatest stack depth, in bytes.
  std::uint32_t parameter_count = 0;  // As far as the code reaches for them.
  bool may_loop = false;              // It has a backward JMP, or a near callee that might.
  bool ignores_loop_limit = false;    // It has a LOOPCHECKOFF.
};

struct CallSite {
  std::uint32_t position;
  std::uint32_t caller;  // An index in CodeMap::functions.
  std::uint32_t far_arguments;
  bool has_object;
  bool is_far;
  std::uint32_t target;  // The slot of its import if it is far, and else its callee's entry.
};

struct Fixup {
  std::uint32_t position;
  std::uint32_t value;  // What the word holds before linking.
  FixupType type;
  bool is_called;  // A CALLEXT follows it.
};

// The fixups of the code, in order of position and one for each.
struct FixupTable {
  // Null, or None, for a word that has none.
  const Fixup* find(std::uint32_t position) const;
  FixupType operator[](std::uint32_t position) const {
    const Fixup* found = find(position);
    return found != nullptr ? found->type : FixupType::None;
  }

  std::vector<Fixup> all;
};

// What verifying a script finds out about it.
struct CodeMap {
  std::vector<FunctionBounds> functions;  // In order of entry.
  std::vector<CallSite> calls;            // Those that can be reached, in order of caller.
  std::vector<std::uint32_t> typed;       // The instructions that name a type of the rtti.
  FixupTable fixups;
  LineTable lines;

  // The index of the function that starts at `entry`.
  std::uint32_t function_at(std::uint32_t entry) const;
};

// Stops at the first flaw, since whatever follows one means little.
Result<CodeMap> verify(const Script& script);

}  // namespace ccs
