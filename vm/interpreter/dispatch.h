// The loop that runs translated code.
#pragma once

#include <cstddef>

#include "vm/core/environment.h"
#include "vm/interpreter/routine.h"

namespace ccs::interpreter {

// The control stack holds, for each call, the words that it saved and then its return address.
inline constexpr std::size_t kReturnAddressWords = sizeof(CodePointer) / sizeof(Word);

// A slot in the null page, through which results enter and leave translated code.
inline constexpr Address kResultSlot = Environment::loop_refill() - kWordSize;

// The loop keeps its state in registers, and writes it here whenever others get to run.
struct Processor {
  Environment& env;
  Word* top;          // Of the control stack.
  const Word* limit;  // Calls that save words may not take the control stack past this.
  CodePointer stop;   // A Stop instruction.
  Address frame = 0;

  // Set if the loop stopped at a call that it could not make by itself: the callee is not ready,
  // the stack is too full for it, or there is an interrupt. The call is made up to its last step.
  const Routine* callee = nullptr;
  // Set as well if that routine has begun, and has stopped at a spot that has become hot.
  WarmSpot* hot_spot = nullptr;
  // Set if the innermost frame is not in a call, but at this part of an instruction.
  CodePointer position = nullptr;
};

// Code has the addresses of the handlers of one loop, and only runs in that.
struct DispatchLoop {
  // Runs until a Stop instruction.
  void (*run)(Processor& processor, CodePointer code);
  // For an instruction of the instruction set, by its number.
  Handler (*handler_of)(std::size_t instruction);
};

DispatchLoop plain_loop();
// After each instruction, it looks whether a sample is due.
DispatchLoop sampled_loop();

}  // namespace ccs::interpreter
