// All that the tiers share: memory, the program, the host's functions and the limits.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>

#include "ccscript/tasks.h"
#include "linker/program.h"
#include "vm/base/fault.h"
#include "vm/base/interrupts.h"
#include "vm/core/line_counts.h"
#include "vm/core/warm_up.h"
#include "vm/memory/arena.h"
#include "vm/memory/heap.h"
#include "vm/memory/strings.h"

namespace ccs {

// Library functions that a translator knows the meaning of, and need not call.
enum class Intrinsic {
  None,
  IntToFloat,
  FloatToInt,
  Sqrt,
  Length,
  CharAt,
  SignedByteAt,
  Substring,
  CallDelegate,  // Its object has the index of a function, and then that function's object.
};

enum class ValueKind { None, Integer, Float, Handle };

// A function of the host's. It borrows its arguments, and stops the script by throwing a Fault.
// `self` only means something to a method.
struct Native {
  using Code = Word (*)(void* context, Address self, std::span<const Word> arguments);

  std::string name;
  Code code;
  void* context;
  ValueKind result;
  Intrinsic intrinsic = Intrinsic::None;
  bool yields = false;  // It may suspend its task, or make a tail call.
};

// Why a native has yielded. Its caller's tier then stops, with the frame still in the call.
enum class Yield : std::uint8_t {
  None,
  Suspend,
  TailCall,
  Deoptimise,  // The native has its result, and a debugger needs the frames on the reference tier.
};

struct TailCallee {
  const Function* function = nullptr;
  Word delegate_index = 0;  // Until a module is forgotten, it means no other function.
};

struct Limits {
  // Each call from a native back into script takes room on the C++ stack.
  static constexpr std::size_t kDeepestReentry = 200;

  std::uint32_t memory = 256U << 20;
  std::uint32_t stack = 4U << 20;
  std::uint32_t loop_iterations = 0;  // 0 means any number.
  std::chrono::nanoseconds time{};    // For each outermost call. 0 means any.
  TimeSlice time_slice{};
};

class Environment {
 public:
  // The first natives allocate, for translated code. They take what the instructions do.
  static constexpr std::uint32_t kNewObject = 0, kNewArray = 1, kCopyString = 2;
  // The machine adds this one, for when the step budget has been spent.
  static constexpr std::uint32_t kCheckSlice = 3;

  Environment(Limits limits, bool is_utf8, std::function<void()> pin_roots);

  // A call from the host or from another module may run `loop_iterations` backward JMPs, its near
  // callees included. What is left of that, plus 1, is a word in the arena, so that translated code
  // can treat it as a variable. 0 means no limit.
  bool limits_loops() const { return loop_limit_ != 0; }
  static constexpr Address loop_budget() { return Arena::stack_begin() - kWordSize; }
  // Nothing if the callee goes on with its caller's budget, or has no use for one.
  std::optional<Word> loop_budget_for(const Function& callee, bool is_far) const {
    if (!limits_loops() || !callee.may_loop) return std::nullopt;
    if (callee.ignores_loop_limit) return 0;
    return is_far ? std::optional(full_loop_budget()) : std::nullopt;
  }
  Word full_loop_budget() const { return loop_limit_ + 1; }
  // AGS restarts the count of every running loop when a frame passes. The budgets of callers lie in
  // their frames, so a caller that has a limit gets a full one back instead while this word is not
  // 0. Each such return counts the word down, so a loop that hangs later is still found.
  static constexpr Address loop_refill() { return loop_budget() - 2 * kWordSize; }
  void restart_loop_counts() const {
    if (!limits_loops()) return;
    memory.store(loop_refill(), full_loop_budget());
    restore_loop_budget(memory.load(loop_budget()));
  }
  void restore_loop_budget(Word own) const {
    const Word refill = memory.load(loop_refill());
    memory.store(loop_budget(), own != 0 && refill != 0 ? full_loop_budget() : own);
    if (refill != 0) memory.store(loop_refill(), refill - 1);
  }

  // Says whether the loop may go on.
  [[gnu::always_inline]] static bool spend_loop_budget(Memory memory) {
    const Word left = memory.load(loop_budget());
    if (left != 0) memory.store(loop_budget(), left - 1);
    return left != 1;
  }

  // With time slices or a debugger, each backward jump and each entry of a recursive function
  // counts down the word at step_budget(), and calls kCheckSlice if that gives 0.
  bool counts_steps() const { return has_time_slices_ || is_debugged; }
  bool has_time_slices() const { return has_time_slices_; }
  const TimeSlice& time_slice() const { return time_slice_; }
  static constexpr Address step_budget() { return loop_budget() - kWordSize; }
  bool may_suspend_in(const Function& function) const {
    return function.may_yield || counts_steps();
  }
  bool may_yield_in(std::uint32_t native) const {
    return natives[native].yields || (is_debugged && native > kCheckSlice);
  }

  bool has_room(Address frame, std::uint32_t frame_size) const {
    return std::uint64_t{frame} + frame_size <= arena.stack_end();
  }

  // The most that a tier keeps for its frames outside the script stack, such as far arguments
  // that are pending. Only a recursion with more than eight such words for each word of its frame
  // gets there first, and then the tiers may stop it at different depths.
  std::size_t side_stack_words() const { return std::size_t{2} * arena.stack_end(); }

  [[noreturn]] void raise_loop_limit() const;
  Fault stack_overflow() const;
  [[noreturn]] void raise_stack_overflow() const;
  [[noreturn]] void raise_interrupted() const;
  void check_interrupts() const {
    if (interrupts.any()) raise_interrupted();
  }
  [[gnu::always_inline]] bool is_sample_due() const {
    return sample_is_due.load(std::memory_order_relaxed);
  }

  Arena arena;
  Memory memory;
  TypeTable types;
  Heap heap;
  Strings strings;
  Program program;
  std::deque<Native> natives;

  // Where the running script's part of the stack ends. It is right whenever the host has control.
  Address stack_top = Arena::stack_begin();
  Interrupts interrupts;
  Yield yield = Yield::None;
  TailCallee tail_callee;  // While the yield is a TailCall.
  std::chrono::nanoseconds time_limit;
  WarmUp warm_up;
  bool resuming_restarts_loop_count = true;
  bool verifies_translations = false;  // See ir/verify.h.

  // Translations depend on these four, so the machine drops them all when one changes.
  std::unique_ptr<LineCounts> line_counts;
  bool is_sampled = false;
  // Translated code then keeps a copy of its locals where the bytecode has them, with `this` in
  // place of the return address, and can be left at any call and in any round of a loop.
  bool is_debugged = false;
  std::unordered_set<FunctionId> never_translated;

  // A tier that finds a sample due calls this, with its frames ready to be listed.
  std::function<void()> take_sample;
  std::atomic<bool> sample_is_due = false;
  // Native code does not look for that, and is interrupted instead.
  std::atomic<bool> runs_native_code = false;

 private:
  std::uint32_t loop_limit_;
  TimeSlice time_slice_;
  bool has_time_slices_;
};

// The address of an argument, counted from 0, of the call whose frame starts at `frame`.
constexpr Address argument_address(Address frame, std::uint32_t index) {
  return frame - kWordSize * (index + 2);
}

// Our compiler checks an index before it scales it, because AGS lets the product wrap. These
// tiers see through the wrap, and leave the check to DYNAMICBOUNDS, which knows the length.
bool guards_dynamic_index(const Function& function, Instruction check_bounds);

}  // namespace ccs
