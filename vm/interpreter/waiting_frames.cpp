// What the interpreter does with frames that wait: spills their slots, and turns them back into
// the bytecode's.
#include "vm/interpreter/interpreter.h"

namespace ccs::interpreter {

Interpreter::SpillMark Interpreter::spill() {
  const SpillMark mark = spill_mark();
  if (has_slots_to_spill()) add_live_slots(spilled_height_, spill_area_);
  spilled_height_ = height();
  return mark;
}

void Interpreter::unspill(SpillMark mark) {
  for (; spill_area_.size() > mark.size; spill_area_.pop_back()) {
    env_.memory.store(spill_area_.back().slot, spill_area_.back().word);
  }
  spilled_height_ = mark.height;
}

// Each spill() has walked its frames from the top.
std::vector<Word> Interpreter::Frames::slot_values(std::span<const std::size_t> spill_marks) const {
  std::vector<Word> values;
  const auto add_up_to = [&](std::size_t end) {
    for (const std::size_t begin = values.size(); end > begin;) values.push_back(slots[--end].word);
  };
  for (const std::size_t mark : spill_marks) add_up_to(mark);
  add_up_to(spilled.size);
  add_up_to(slots.size());
  return values;
}

void Interpreter::for_each_record(const Frames& frames, const FrameRange& range,
                                  std::span<const Word>& slot_values,
                                  const ir::RecordVisitor& visit) const {
  std::vector<Frame> innermost_first;
  for_each_frame(frames.control.from(range.low).first(range.high - range.low),
                 [&](const Frame& frame) { innermost_first.push_back(frame); });

  Address address = range.frame;
  for (auto frame = innermost_first.rbegin(); frame != innermost_first.rend(); ++frame) {
    if (frame->return_address == processor_.stop) continue;
    const CallTail tail = CallTail::before(frame->return_address);
    const WaitRecord& record = routines_.record_before(frame->return_address);
    const std::span<const Word> spilled = slot_values.first(tail.live_count);
    slot_values = slot_values.subspan(tail.live_count);
    const std::vector<Word> values(spilled.rbegin(), spilled.rend());
    visit(record.frames, record.saves_slots ? frame->saved : values, address);
    address += tail.depth;
  }
}

}  // namespace ccs::interpreter
