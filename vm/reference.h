// Runs ccScript bytecode as it stands, one instruction at a time. It is the definition of what
// each instruction does, and what the interpreter is tested against. It also runs the rare
// function that the interpreter does not translate.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "vm/environment.h"
#include "vm/executor.h"

namespace ccs {

class Reference final : public Executor {
 public:
  // `hands_over` says which calls another engine should get.
  Reference(Environment& environment, std::function<bool(const Transfer&)> hands_over)
      : env_(environment), memory_(environment.memory), hands_over_(std::move(hands_over)) {}

  Transfer start(const Transfer& call) override;
  Transfer resume(const Transfer& finished) override;
  std::size_t height() const override { return frames_.size(); }
  void unwind(std::size_t height) override;
  void list_frames(std::size_t low, std::size_t high,
                   std::vector<CodePlace>& places) const override;
  void pin_roots() const override;

 private:
  struct Frame {
    const Function* function;
    std::uint32_t position;  // Of the instruction that is running.
    std::uint32_t far_base;
    std::array<Word, kRegisterCount> registers{};
    std::optional<std::uint32_t> next_arguments{};
    std::optional<Word> own_loop_budget{};  // While a callee has another.
    bool next_has_object = false;
    bool was_started = false;  // By the machine, and not by the frame below.
  };

  Word& reg(Register name) { return frames_.back().registers[static_cast<std::size_t>(name)]; }

  Transfer run();
  void execute(Instruction instruction);
  bool takes_jump(Instruction jump);

  Transfer prepare_call(Instruction instruction);
  void enter(const Transfer& call);
  void finish_call(Word result);
  void call_native(const Native& native);
  std::span<const Word> take_far_arguments();
  Address take_object();

  void push(Word value);
  void move_sp(Address sp);
  void check_dynamic_bounds(Word offset);

  Environment& env_;
  Memory memory_;
  std::function<bool(const Transfer&)> hands_over_;
  std::vector<Frame> frames_;
  std::vector<Word> far_stack_;
  std::int64_t unwrapped_product_ = 0;  // Of the last MUL.
};

}  // namespace ccs
