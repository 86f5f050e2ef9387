// The tier that runs translated code. routine.h says how that is laid out.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "support/os/virtual_memory.h"
#include "vm/base/stack.h"
#include "vm/core/stagger.h"
#include "vm/core/tier.h"
#include "vm/interpreter/dispatch.h"
#include "vm/interpreter/routine_table.h"

namespace ccs::interpreter {

class Interpreter final : public Tier {
 public:
  explicit Interpreter(Environment& environment);

  // Null if the function is not worth translating yet, or cannot be. Also if the stack is nearly
  // full: inlined calls are not checked one by one, so the reference tier has to find which of them
  // overflows.
  [[gnu::always_inline]] const Routine* routine_for(FunctionId function, Address frame) {
    const Routine* routine = routines_.if_warm(function);
    return routine != nullptr && env_.has_room(frame, routine->stack_size) ? routine : nullptr;
  }
  // The same, but it never translates.
  [[gnu::always_inline]] const Routine* ready_routine(FunctionId function, Address frame) const {
    const Routine* routine = routines_.find(function);
    return routine != nullptr && env_.has_room(frame, routine->stack_size) ? routine : nullptr;
  }
  void translate(FunctionId function) { routines_.translated(function); }

  // The same for a call that is running, and has just jumped back to the position.
  struct LoopCall {
    const Routine* routine = nullptr;
    Address frame = 0;
  };
  LoopCall loop_call_for(const Function& function, std::uint32_t position, Address sp);
  Transfer start(LoopCall call, std::span<const Word> registers, Address object);

  // As in the bytecode, surplus arguments are dropped, and missing ones can be anything.
  [[gnu::always_inline]] Transfer start(const Routine& routine, Address frame,
                                        std::span<const Word> arguments, Address object) {
    std::uint8_t* const slots = env_.memory.base + routine.parameters + kWordSize;
    write_unaligned(slots - kWordSize, object);
    const std::size_t count =
        std::min<std::size_t>(routine.function->parameter_count, arguments.size());
    for (std::size_t i = 0; i < count; ++i) write_unaligned(slots + i * kWordSize, arguments[i]);
    write_unaligned(processor_.top, processor_.stop);
    processor_.top += kReturnAddressWords;
    processor_.frame = frame;
    return run_from(routine.code.data());
  }

  // Once an OSR entry has been passed `threshold` times, the call is offered there, with its frame.
  // If the offer is accepted, the call is handed over as it stands.
  using Offer = std::function<bool(const OsrEntry&, Address)>;
  void offer_hot_calls(std::uint32_t threshold, Offer offer) {
    routines_.hot_threshold = threshold;
    offer_ = std::move(offer);
  }

  void forget(const Module& module) { routines_.forget(module); }
  // Only while there are no routines.
  void use(DispatchLoop loop);

  Transfer start(const Transfer& call) override;
  Transfer resume(const Transfer& finished) override;
  Transfer proceed(Word result) override;
  std::size_t height() const override {
    return static_cast<std::size_t>(processor_.top - bottom());
  }
  void unwind(std::size_t height) override;
  void list_frames(std::size_t low, std::size_t high,
                   std::vector<CodePlace>& places) const override;
  void pin_roots() const override;

  // A native that calls back into script can reach any function, and overwrite its slots. So the
  // slots that the waiting frames need are spilled meanwhile.
  struct SpilledSlot {
    Address slot;
    Word word;
  };
  using SpillArea = Stack<SpilledSlot>;
  struct SpillMark {
    std::size_t size = 0;    // Of the spill area.
    std::size_t height = 0;  // Of the frames whose slots are on it.

    SpillMark operator+(SpillMark other) const {
      return {size + other.size, height + other.height};
    }
    SpillMark operator-(SpillMark other) const {
      return {size - other.size, height - other.height};
    }
  };
  SpillMark spill_mark() const { return {spill_area_.size(), spilled_height_}; }
  bool has_slots_to_spill() const { return height() != spilled_height_; }
  // Gives the mark from before, up to which unspill() puts the slots back.
  SpillMark spill();
  void unspill(SpillMark mark);

  // Those of a suspended task.
  struct Frames {
    Stack<Word> control;
    SpillArea slots;    // Of all the frames.
    SpillMark spilled;  // How many of them were spilled already.

    std::size_t height() const { return control.size(); }
    std::size_t size_bytes() const {
      return control.size() * sizeof(Word) + slots.size() * sizeof(SpilledSlot);
    }
    template <typename Visitor>
    void for_each_word(Visitor visit) const {
      for (const auto& [slot, word] : slots) visit(word);
      for_each_frame(control.from(0), [&](const Frame& frame) {
        for (const Word word : frame.saved) visit(word);
      });
    }
    // In the order of the frames, given the sizes that the spill area had before each spill().
    std::vector<Word> slot_values(std::span<const std::size_t> spill_marks) const;
  };

  // All below a task is spilled, so a mark says where it starts.
  [[gnu::always_inline]] void copy_frames(SpillMark start, Frames& frames) const {
    const std::span<const Word> control{bottom() + start.height, processor_.top};
    frames.control.shrink_to(0);
    Word* copy = frames.control.extend(control.size());
    for (const Word word : control) *copy++ = word;
    frames.spilled = spill_mark() - start;
    frames.slots.shrink_to(0);
    for (const SpilledSlot entry : spill_area_.from(start.size)) frames.slots.push_back(entry);
    add_live_slots(spilled_height_, frames.slots);
  }
  // A quicker way for a task that has nothing below it, and waits where it did the last time, as
  // most do. False if that is not so.
  [[gnu::always_inline]] bool update_copy(Frames& frames) const {
    if (height() != frames.height() || (spilled_height_ | frames.spilled.height) != 0) return false;
    const Word* now = bottom();
    for (const Word word : frames.control)
      if (word != *now++) return false;
    const std::uint8_t* const memory = env_.memory.base;
    for (auto& [slot, word] : frames.slots) word = read_unaligned<Word>(memory + slot);
    return true;
  }
  void drop_frames(SpillMark start) {
    spill_area_.shrink_to(start.size);
    spilled_height_ = start.height;
    processor_.top = bottom() + start.height;
  }
  [[gnu::always_inline]] void push_frames(const Frames& frames) {
    for (std::size_t i = 0; i < frames.spilled.size; ++i) spill_area_.push_back(frames.slots[i]);
    std::uint8_t* const memory = env_.memory.base;
    for (const auto& [slot, word] : frames.slots.from(frames.spilled.size)) {
      write_unaligned(memory + slot, word);
    }
    spilled_height_ += frames.spilled.height;
    if (frames.control.empty()) return;
    // The last return address is read next, and a load that spans two stores has to wait for them.
    const Word* const last = frames.control.end() - kReturnAddressWords;
    Word* top = processor_.top;
    for (const Word* from = frames.control.begin(); from != last;) *top++ = *from++;
    write_unaligned(top, read_unaligned<CodePointer>(last));
    processor_.top = top + kReturnAddressWords;
  }
  bool has_room_for(const Frames& frames) const {
    return height() == 0 || height() + frames.height() <= env_.side_stack_words();
  }
  bool is_full() const { return height() + spill_area_.size() > env_.side_stack_words(); }

  // Outermost first. The ranges must come in order, and each takes its part of `slot_values`.
  void for_each_record(const Frames& frames, const FrameRange& range,
                       std::span<const Word>& slot_values, const ir::RecordVisitor& visit) const;

 private:
  // One that has been called by the machine lies on a frame that returns to the Stop instruction,
  // and holds nothing.
  struct Frame {
    CodePointer return_address;
    std::span<const Word> saved;
  };

  Word* bottom() const { return control_stack_.as<Word>(); }

  // Innermost first.
  template <typename Visitor>
  [[gnu::always_inline]] static void for_each_frame(std::span<const Word> control, Visitor visit) {
    for (const Word* top = control.data() + control.size(); top != control.data();) {
      top -= kReturnAddressWords;
      const auto return_address = read_unaligned<CodePointer>(top);
      const std::uint32_t saved_count = CallTail::before(return_address).saved_count;
      top -= saved_count;
      visit(Frame{return_address, {top, saved_count}});
    }
  }
  template <typename Visitor>
  [[gnu::always_inline]] static void for_each_live_slot(const Frame& frame, Visitor visit) {
    const CallTail tail = CallTail::before(frame.return_address);
    const CodePointer slots = tail.live_slots(frame.return_address);
    for (std::size_t i = 0; i < tail.live_count; ++i) {
      visit(read_unaligned<Address>(slots + i * sizeof(Address)));
    }
  }
  [[gnu::always_inline]] void add_live_slots(std::size_t low, SpillArea& area) const {
    const std::uint8_t* const memory = env_.memory.base;
    for_each_frame({bottom() + low, processor_.top}, [&](const Frame& frame) {
      SpilledSlot* entry = area.extend(CallTail::before(frame.return_address).live_count);
      for_each_live_slot(frame, [&](Address slot) {
        *entry++ = {slot, read_unaligned<Word>(memory + slot)};
      });
    });
  }

  [[gnu::always_inline]] Transfer run_from(CodePointer code) {
    routines_.loop.run(processor_, code);
    if (processor_.callee != nullptr) return complete_call();
    return {.value = env_.memory.load(kResultSlot)};
  }
  Transfer complete_call();
  bool offer(WarmSpot& spot);
  bool is_delayed(Routine& routine);
  bool waits_for_next_call(WarmSpot& loop) const;
  Transfer hand_over(const Routine& callee);

  Environment& env_;
  RoutineTable routines_;
  VirtualMemory control_stack_;
  std::vector<std::uint8_t> stubs_;
  CodePointer resume_stub_;
  Processor processor_;
  Offer offer_;
  Stagger stagger_;

  SpillArea spill_area_;
  std::size_t spilled_height_ = 0;
};

}  // namespace ccs::interpreter
