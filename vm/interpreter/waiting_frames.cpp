// What the interpreter does with frames that wait: shelves their slots, moves them in and out of a
// task, and turns them back into the bytecode's.
#include <algorithm>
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
      if (at + piece.size <= task.stack.size()) std::memcpy(&task.stack[at], &value, piece.size);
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

// The shelf is in the order of the frames, which can only be walked from the top.
void Interpreter::add_live_slots(std::size_t low, Shelf& shelf) const {
  const std::size_t first = shelf.size();
  for_each_frame({bottom() + low, processor_.top}, [&](const Frame& frame) {
    for_each_live_slot(frame,
                       [&](Address slot) { shelf.emplace_back(slot, env_.memory.load(slot)); });
  });
  std::reverse(shelf.begin() + static_cast<std::ptrdiff_t>(first), shelf.end());
}

Interpreter::ShelfMark Interpreter::shelve() {
  const ShelfMark mark = shelf_mark();
  if (height() != shelved_height_) add_live_slots(shelved_height_, shelf_);
  shelved_height_ = height();
  return mark;
}

void Interpreter::unshelve(ShelfMark mark) {
  for (; shelf_.size() > mark.size; shelf_.pop_back()) {
    env_.memory.store(shelf_.back().first, shelf_.back().second);
  }
  shelved_height_ = mark.height;
}

void Interpreter::copy_frames(ShelfMark start, Frames& frames) const {
  frames.control.resize(height() - start.height);
  std::copy_n(bottom() + start.height, frames.control.size(), frames.control.data());
  frames.shelved = shelf_mark() - start;
  frames.slots.clear();
  for (const auto& entry : std::span(shelf_).subspan(start.size)) frames.slots.push_back(entry);
  add_live_slots(shelved_height_, frames.slots);
}

void Interpreter::push_frames(const Frames& frames) {
  const std::span slots(frames.slots);
  for (const auto& entry : slots.first(frames.shelved.size)) shelf_.push_back(entry);
  for (const auto& [slot, word] : slots.subspan(frames.shelved.size)) env_.memory.store(slot, word);
  shelved_height_ += frames.shelved.height;
  processor_.top = std::ranges::copy(frames.control, processor_.top).out;
}

void Interpreter::describe(const Frames& frames, const FrameRange& range, std::size_t& slots_read,
                           CanonicalTask& task) const {
  std::vector<Frame> innermost_first;
  for_each_frame(std::span(frames.control).subspan(range.low, range.high - range.low),
                 [&](const Frame& frame) { innermost_first.push_back(frame); });

  Address address = range.frame;
  for (auto frame = innermost_first.rbegin(); frame != innermost_first.rend(); ++frame) {
    if (frame->return_address == processor_.stop) continue;
    const CallTail tail = CallTail::before(frame->return_address);
    const FrameRecord& record = routines_.record_before(frame->return_address);
    std::vector<Word> values(tail.live_count);
    for (std::size_t i = values.size(); i-- > 0; ++slots_read) {
      values[i] = record.saves_slots ? frame->saved[i] : frames.slots[slots_read].second;
    }
    FrameReader(record, values, address).add_to(task);
    address += tail.depth;
  }
}

}  // namespace ccs::interpreter
