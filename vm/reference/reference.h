// Runs ccScript bytecode as it stands, one instruction at a time. It is the definition of what
// each instruction does, and what the other tiers are tested against. It needs no preparation, so
// it also runs each function until that is worth translating.
#pragma once

#include <array>
#include <optional>
#include <unordered_map>
#include <vector>

#include "vm/core/canonical_task.h"
#include "vm/core/environment.h"
#include "vm/core/live_registers.h"
#include "vm/core/observer.h"
#include "vm/core/tier.h"

namespace ccs {

class Reference final : public Tier {
 public:
  struct Frame {
    const Function* function;
    std::uint32_t position;  // Of the instruction that is running.
    std::uint32_t far_base;
    std::array<Word, kRegisterCount> registers{};
    std::optional<std::uint32_t> next_arguments{};
    std::optional<Word> own_loop_budget{};  // While a callee has another.
    bool next_has_object = false;
    bool was_started = false;   // By the machine, and not by the frame below.
    bool is_preempted = false;  // Its instruction has yet to run.
    Address object = 0;         // For debuggers, as OP changes. A restored task has lost it.
    Address lent_object = 0;    // That of the native that is running.
    Address end = 0;            // From SP to here, the stack has zeros.

    Word& operator[](Register name) { return registers[static_cast<std::size_t>(name)]; }
  };

  // Those of a suspended task.
  struct Frames {
    std::vector<Frame> frames;
    std::vector<Word> far_stack;

    std::size_t height() const { return frames.size(); }
    std::size_t size_bytes() const {
      return frames.size() * sizeof(Frame) + far_stack.size() * sizeof(Word);
    }
    template <typename Visitor>
    void for_each_word(Visitor visit) const {
      for (const Word argument : far_stack) visit(argument);
      for (const Frame& frame : frames)
        for (const Word value : frame.registers) visit(value);
    }
    void describe(std::size_t low, std::size_t high, CanonicalTask& task) const;
  };

  // Says which calls another tier should get.
  class Dispatcher {
   public:
    virtual bool takes(const Transfer& call) = 0;
    // After a backward jump. If so, the frame is handed over as a call, and has to be popped.
    virtual bool takes_over(const Frame& frame) = 0;

   protected:
    ~Dispatcher() = default;
  };

  Reference(Environment& environment, Dispatcher& dispatcher)
      : env_(environment), memory_(environment.memory), dispatcher_(dispatcher) {}

  Transfer start(const Transfer& call) override;
  Transfer resume(const Transfer& finished) override;
  Transfer proceed(Word result) override;
  std::size_t height() const override { return frames_.size(); }
  void unwind(std::size_t height) override {
    if (height == frames_.size()) return;
    if (call_observer_ != nullptr) return unwind_observed(height);
    far_stack_.resize(frames_[height].far_base);
    frames_.resize(height);
  }
  void list_frames(std::size_t low, std::size_t high,
                   std::vector<CodePlace>& places) const override;
  void pin_roots() const override;

  // Copies the frames above a height.
  void copy_frames(std::size_t low, Frames& copy) {
    copy.frames.clear();
    copy.far_stack.clear();
    if (low != height()) add_frames(low, copy);
  }
  void push_frames(const Frames& frames) {
    if (frames.height() != 0) push_some_frames(frames);
  }
  // Gives the loop budget of the last frame as well. Each starts with a full one.
  Frames frames_for(const CanonicalTask& task, Word& loop_budget) const;

  // Only while there are no frames. Null is none.
  void observe(Observer* observer, Attention attention) {
    observer_ = observer;
    call_observer_ = attention == Attention::Everything ? observer : nullptr;
  }
  Observer* observer() const { return observer_; }
  // Outermost first.
  std::span<const Frame> frames() const { return frames_; }
  Frame& last_frame() { return frames_.back(); }
  // For when other frames have used the stack that the last one has yet to grow into.
  void clear_above_last_frame();

  // For when functions are about to be removed.
  void forget_functions() { live_registers_.clear(); }

 private:
  void unwind_observed(std::size_t height);
  RegisterSet live_in(const Frame& frame) const;
  void add_frames(std::size_t low, Frames& copy);
  void push_some_frames(const Frames& frames);

  Word& reg(Register name) { return frames_.back()[name]; }

  // instructions.cpp
  void run_straight(Frame& frame);
  template <Opcode Code>
  bool step(Frame& frame, Instruction instruction, std::uint32_t& next, std::uint32_t& skipped);
  template <Opcode Code>
  void execute(Frame& frame, Instruction instruction);
  void move_sp(Word& sp, Address to);
  void check_dynamic_bounds(Address array, Word offset);

  // reference.cpp
  Transfer run();
  std::optional<Transfer> leave(Word result);
  std::optional<Transfer> call(Instruction instruction);
  std::optional<Transfer> call_native(Instruction instruction);
  std::optional<Transfer> jump_back(Instruction jump);
  std::optional<Transfer> begin_line(Instruction instruction);
  bool is_preempted_at_step();
  bool is_preempted_at_entry();

  Transfer prepare_call(Instruction instruction);
  void enter(const Transfer& call);
  void finish_call(Word result);
  std::span<const Word> take_far_arguments();
  Address take_object();

  Environment& env_;
  Memory memory_;
  Dispatcher& dispatcher_;
  Observer* observer_ = nullptr;
  Observer* call_observer_ = nullptr;  // The same, if it wants everything.
  std::vector<Frame> frames_;
  std::vector<Word> far_stack_;
  mutable std::unordered_map<const Function*, LiveRegisters> live_registers_;
  std::int64_t unwrapped_product_ = 0;  // Of the last MUL.
};

}  // namespace ccs
