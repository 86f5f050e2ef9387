// A function as the interpreter runs it.
//
// Its slots lie at fixed addresses, not in a frame. So an operand needs no frame pointer, and a
// call only has to write the arguments and remember where to return. The price is paid by calls
// that may lead back to their own function: they save the slots that are still needed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "linker/program.h"
#include "vm/ir/graph.h"
#include "vm/ir/osr_entry.h"
#include "vm/memory/arena.h"

namespace ccs::interpreter {

using CodePointer = const std::uint8_t*;

// What an instruction starts with.
using Handler = const void*;

// For a call in which the task may be suspended. Its live values are those of its live slots.
struct WaitRecord {
  std::uint32_t return_offset;
  bool saves_slots;
  ir::FrameRecord frames;
};

struct Routine;

// An OSR entry, and how often it is passed before it counts as hot.
struct WarmSpot {
  Routine* routine;
  OsrEntry osr_entry;
  std::uint32_t countdown;
  bool was_put_off = false;
};

struct Routine {
  // No stack is this large, so the check for room also catches a routine that is not ready.
  static constexpr std::uint32_t kNotReady = 1U << 31;

  // From this byte of the code on, the code came from this site.
  struct SiteMark {
    std::uint32_t offset;
    ir::Site site;
  };

  std::uint32_t stack_size = kNotReady;
  Address parameters = 0;  // The slots of `this` and the arguments, side by side.
  std::vector<std::uint8_t> code{};

  const Function* function = nullptr;
  bool was_translated = false;           // Or that has been tried.
  bool is_jitted = false;                // Native code has taken it over from its entry.
  std::vector<WarmSpot> spots{};         // The first is the entry, unless there is a loop start.
  std::optional<std::uint32_t> delay{};  // What its spots got in addition when it first was hot.
  std::vector<SiteMark> sites{};
  std::vector<WaitRecord> records{};  // In the order of the code.
  std::optional<ir::LoopStart> loop_start{};
  IdVector<ir::InlineId, ir::InlineBody> bodies{};
};

// A call is encoded as a head, the slots of its arguments, the slots that are needed after it, and
// a tail. Its return address is the end of the tail, from where all the rest can be found.
struct CallHead {
  const void* callee;  // A Routine or a Native.
  // For a Routine, where the arguments go. For a Native, how many of them are the object.
  Word destination;
  std::uint32_t argument_count;
  std::uint32_t live_count;
  std::uint32_t size;   // In bytes, from the head to the return address.
  std::uint32_t depth;  // From the caller's frame to the callee's.
};

struct CallTail {
  std::uint32_t live_count;
  // How many words lie under the return address on the control stack: the live slots of a recursive
  // call, or the arguments of a native.
  std::uint32_t saved_count;
  std::uint32_t depth;
  Address result;

  static CallTail before(CodePointer return_address) {
    return read_unaligned<CallTail>(return_address - sizeof(CallTail));
  }
  CodePointer live_slots(CodePointer return_address) const {
    return return_address - sizeof(CallTail) - std::size_t{live_count} * sizeof(Address);
  }
};

}  // namespace ccs::interpreter
