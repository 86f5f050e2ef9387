// How C++ and native code pass control to each other.
//
// Native frames lie on a stack of their own. To call a helper, native code goes back to the C++
// stack, so the host's functions have all the room that they are used to, and no exception ever
// has to pass a native frame. For anything else it leaves, and its frames stay where they are.
#pragma once

#include <array>
#include <cstdint>
#include <exception>

#include "vm/core/environment.h"
#include "vm/ir/op.h"

namespace ccs::jit {

using CodePointer = const std::uint8_t*;

// Calls go through this. Until the function is compiled, the code is Thunks::hand_over.
struct Callee {
  CodePointer code;
  const Function* function;
  Word parameter_count;
};

// Why native code has left.
enum class Exit : std::int32_t {
  Yielded = -2,  // A native has. Its result is the value.
  HelperFailed,  // See `failure`.
  Returned,
  HandedOver,  // See `callee`, `frame` and `arguments`.
  Faulted,     // The operands of the check are the first two `arguments`.
};

// It fits in a register.
struct Outcome {
  Word value;
  Exit exit;
};

struct Exchange {
  // A start at a loop has one for each value that is live there.
  static constexpr std::size_t kMostArguments = 512;

  Environment* env;
  // The last return address on the native stack. It is right whenever C++ has control.
  std::uint8_t* top = nullptr;
  void* host_stack = nullptr;
  std::uint8_t* frame = nullptr;  // In the arena.
  const Callee* callee = nullptr;
  std::array<Word, kMostArguments> arguments{};  // From `this` on.
  std::exception_ptr failure{};
  // By the index that a delegate holds. Null where only the native knows what that means.
  const Callee* const* delegate_callees = nullptr;
  Word delegate_count = 0;
};

// The few pieces of native code that all functions share.
struct Thunks {
  // Calls the code, with `frame` and `arguments`.
  using Enter = Outcome (*)(CodePointer code);

  CodePointer enter;
  // For `enter`: returns the first argument from the call that was handed over, or that yielded.
  CodePointer resume;
  // Where the code that `enter` called returns to. Any Outcome can leave there.
  CodePointer finish;
  CodePointer hand_over;
  CodePointer fault;
  CodePointer check_usable;
};

// Helpers. Each takes the Exchange, and up to four words or pointers.

// `words` are the object, if `objects` is 1, and then the arguments.
using NativeCaller = Outcome (*)(Exchange& exchange, const Native& native, const Word* words,
                                 Word count, Word objects) noexcept;
NativeCaller caller_of(std::uint32_t native, const Environment& env);

using Helper = Outcome (*)(Exchange& exchange, Word a, Word b, Word c) noexcept;
// For Cast, SameText, Clear, StoreHandle and CharAt. An immediate counts as an operand.
Helper helper_for(ir::Op op, const Environment& env);

}  // namespace ccs::jit
