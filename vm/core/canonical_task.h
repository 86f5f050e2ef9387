// A suspended task in the bytecode's own terms. It is the same whichever tier the task ran on,
// but for words that the task will not read again.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "linker/module.h"
#include "vm/base/word.h"

namespace ccs {

struct CanonicalFrame {
  const Function* function;
  // Of the call that the frame waits in. If that is a CALLEXT and another frame follows, the native
  // has called that function instead. In the last frame of a task that was preempted, it is that of
  // the next instruction, and may be the end of the function.
  std::uint32_t position;
  // Those that are not live are 0. SP is as before the call, so below the arguments of a CALLAS.
  std::array<Word, kRegisterCount> registers{};
  std::vector<Word> far_stack{};  // The frame's own part, with the arguments of its call.
  // What NUMFUNCARGS and CALLOBJ have said of a call that is yet to come.
  std::optional<std::uint32_t> next_arguments{};
  bool next_has_object = false;
  Address object = 0;  // `this`, for a debugger. A save does not have it.
};

struct CanonicalTask {
  std::vector<CanonicalFrame> frames;  // Outermost first.
  // From Arena::stack_begin() to the SP of the last frame. It starts with the host's arguments,
  // the last one first.
  std::vector<std::uint8_t> stack;
  bool is_preempted = false;
  std::uint64_t handle_arguments = 0;  // Bit k is set if the host's argument k was a handle.
};

}  // namespace ccs
