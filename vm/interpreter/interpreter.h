// The engine that runs translated code. routine.h says how that is laid out.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "vm/executor.h"
#include "vm/interpreter/dispatch.h"
#include "vm/interpreter/routine_table.h"
#include "vm/virtual_memory.h"

namespace ccs::interpreter {

class Interpreter final : public Executor {
 public:
  // A slot in the null page, through which results enter and leave translated code.
  static constexpr Address kResultSlot = Environment::loop_budget() - kWordSize;

  explicit Interpreter(Environment& environment);

  // Null if the function cannot be translated. Also if the stack is nearly full: inlined calls are
  // not checked one by one, so the reference engine has to find which of them overflows.
  const Routine* routine_for(FunctionId function, Address frame) {
    const Routine& routine = routines_.translated(function);
    return env_.has_room(frame, routine.stack_size) ? &routine : nullptr;
  }

  // As in the bytecode, surplus arguments are dropped, and missing ones can be anything.
  [[gnu::always_inline]] Transfer start(const Routine& routine, Address frame,
                                        std::span<const Word> arguments) {
    std::uint8_t* const slots = env_.memory.base + routine.parameters + kWordSize;
    const std::size_t count =
        std::min<std::size_t>(routine.function->parameter_count, arguments.size());
    for (std::size_t i = 0; i < count; ++i) write_unaligned(slots + i * kWordSize, arguments[i]);
    write_unaligned(processor_.top, processor_.stop);
    processor_.top += kReturnAddressWords;
    processor_.frame = frame;
    return run_from(routine.code.data());
  }

  void forget(const Module& module) { routines_.forget(module); }

  Transfer start(const Transfer& call) override;
  Transfer resume(const Transfer& finished) override;
  std::size_t height() const override {
    return static_cast<std::size_t>(processor_.top - bottom());
  }
  void unwind(std::size_t height) override;
  void list_frames(std::size_t low, std::size_t high,
                   std::vector<CodePlace>& places) const override;
  void pin_roots() const override;

  // A native that calls back into script can reach any function, and overwrite its slots. So the
  // slots that the waiting frames need are put on a shelf for as long as this exists.
  class Shelving {
   public:
    explicit Shelving(Interpreter& interpreter)
        : interpreter_(interpreter),
          shelf_size_(interpreter.shelf_.size()),
          shelved_height_(interpreter.shelved_height_) {
      if (interpreter.height() != shelved_height_) interpreter.shelve();
    }
    Shelving(const Shelving&) = delete;
    Shelving& operator=(const Shelving&) = delete;
    ~Shelving() {
      if (interpreter_.shelved_height_ != shelved_height_)
        interpreter_.unshelve(shelf_size_, shelved_height_);
    }

   private:
    Interpreter& interpreter_;
    std::size_t shelf_size_;
    std::size_t shelved_height_;
  };

 private:
  struct Frame {
    CodePointer return_address;
    std::span<const Word> saved;
  };

  Word* bottom() const { return control_stack_.as<Word>(); }
  template <typename Visitor>
  void for_each_frame(std::size_t low, std::size_t high, Visitor visit) const;
  template <typename Visitor>
  static void for_each_live_slot(const Frame& frame, Visitor visit);

  void shelve();
  void unshelve(std::size_t shelf_size, std::size_t shelved_height);

  [[gnu::always_inline]] Transfer run_from(CodePointer code) {
    run(processor_, code);
    if (processor_.callee != nullptr) return complete_call();
    return {.value = env_.memory.load(kResultSlot)};
  }
  Transfer complete_call();
  Transfer hand_over(const Routine& callee);

  Environment& env_;
  RoutineTable routines_;
  VirtualMemory control_stack_;
  std::vector<std::uint8_t> stubs_;
  CodePointer resume_stub_;
  Processor processor_;

  std::vector<std::pair<Address, Word>> shelf_;
  std::size_t shelved_height_ = 0;
};

}  // namespace ccs::interpreter
