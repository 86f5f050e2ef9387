// What the interpreter does with frames that wait: spills their slots, and turns them back into
// the bytecode's.
#include <cstring>

#include "vm/interpreter/interpreter.h"

namespace ccs::interpreter {
namespace {

// Rebuilds the bytecode's frames, those of inlined calls too, from one translated frame.
class FrameReader {
 public:
  FrameReader(const FrameRecord& record, std::span<const Word> live_values, Address frame)
      : record_(record), live_values_(live_values), frame_(frame) {}

  void add_to(CanonicalTask& task) {
    for (const ir::FrameMap::Piece& piece : record_.map.pieces) {
      const Word value = next_value();
      // The parameters of damaged code can reach below the stack.
      const std::size_t at = frame_ + to_word(piece.offset) - Arena::stack_begin();
      if (std::uint64_t{at} + piece.size <= task.stack.size())
        std::memcpy(&task.stack[at], &value, piece.size);
    }
    for (const ir::FrameMap::Body& body : record_.map.bodies) {
      CanonicalFrame frame{body.function, body.position};
      for (std::size_t i = 0; i < frame.registers.size(); ++i) {
        if (body.registers[i]) frame.registers[i] = next_value();
      }
      frame.registers[number_of(Register::SP)] = frame_ + to_word(body.sp);
      while (frame.far_stack.size() < body.far_depth) frame.far_stack.push_back(next_value());
      frame.next_arguments = body.next_arguments;
      frame.next_has_object = body.next_has_object;
      task.frames.push_back(std::move(frame));
    }
  }

 private:
  Word next_value() {
    const ValueSource source = record_.sources[next_++];
    switch (source.kind) {
      case ValueSource::Kind::LiveSlot: return live_values_[source.value];
      case ValueSource::Kind::InFrame: return frame_ + source.value;
      default: return source.value;
    }
  }

  const FrameRecord& record_;
  std::span<const Word> live_values_;
  Address frame_;
  std::size_t next_ = 0;
};

}  // namespace

Interpreter::SpillMark Interpreter::spill() {
  const SpillMark mark = spill_mark();
  if (height() != spilled_height_) add_live_slots(spilled_height_, spill_area_);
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

void Interpreter::describe(const Frames& frames, const FrameRange& range,
                           std::span<const Word>& slot_values, CanonicalTask& task) const {
  std::vector<Frame> innermost_first;
  for_each_frame(frames.control.from(range.low).first(range.high - range.low),
                 [&](const Frame& frame) { innermost_first.push_back(frame); });

  Address address = range.frame;
  for (auto frame = innermost_first.rbegin(); frame != innermost_first.rend(); ++frame) {
    if (frame->return_address == processor_.stop) continue;
    const CallTail tail = CallTail::before(frame->return_address);
    const FrameRecord& record = routines_.record_before(frame->return_address);
    const std::span<const Word> spilled = slot_values.first(tail.live_count);
    slot_values = slot_values.subspan(tail.live_count);
    const std::vector<Word> values(spilled.rbegin(), spilled.rend());
    FrameReader(record, record.saves_slots ? frame->saved : values, address).add_to(task);
    address += tail.depth;
  }
}

}  // namespace ccs::interpreter
