// Turns the bytecode's frames into translated ones, so that a restored task runs as fast as before.
// That works if each call has a record whose map accounts for all the slots that are live there,
// and the frames bear out what the map assumes. They may not if an inlined callee has been edited.
#include <algorithm>
#include <climits>
#include <cstring>
#include <unordered_map>

#include "vm/interpreter/interpreter.h"

namespace ccs::interpreter {
namespace {

// Each frame searches the records of its routine.
constexpr std::size_t kMostFrames = 1000;

bool is_at(const ir::FrameMap::Body& body, const CanonicalFrame& frame) {
  return body.function == frame.function && body.position == frame.position &&
         body.far_depth == frame.far_stack.size();
}

const FrameRecord* find_record(const Routine& routine, std::span<const CanonicalFrame> frames) {
  const auto found = std::ranges::find_if(routine.records, [&](const FrameRecord& record) {
    const std::size_t count = record.map.bodies.size();
    return count <= frames.size() &&
           std::ranges::equal(record.map.bodies, frames.first(count), is_at);
  });
  return found != routine.records.end() ? &*found : nullptr;
}

// Compares the values of one translated frame with their sources, and so finds its live slots.
class LiveValues {
 public:
  LiveValues(const Environment& env, const FrameRecord& record, std::size_t count, Address frame)
      : env_(env), record_(record), frame_(frame), slots_(count) {
    for (const auto [index, offset] : record.frame_slots)
      slots_[index] = {frame + offset, kAllBits};
  }

  // Those that come from the stack are taken out of it, where they would keep objects alive for too
  // long. Nothing if a value does not fit, or if a slot is left without one.
  std::optional<std::vector<Word>> take(std::span<const CanonicalFrame> frames,
                                        std::span<std::uint8_t> stack) && {
    for (const ir::FrameMap::Piece& piece : record_.map.pieces) {
      const std::size_t at = frame_ + to_word(piece.offset) - Arena::stack_begin();
      if (std::uint64_t{at} + piece.size > stack.size()) return std::nullopt;
      Word value = 0;
      std::memcpy(&value, &stack[at], piece.size);
      std::memset(&stack[at], 0, piece.size);
      learn(value, kAllBits >> CHAR_BIT * (kWordSize - piece.size));
    }
    for (std::size_t b = 0; b < record_.map.bodies.size(); ++b) {
      for (std::size_t i = 0; i < frames[b].registers.size(); ++i) {
        if (record_.map.bodies[b].registers[i]) learn(frames[b].registers[i], kAllBits);
      }
      for (const Word argument : frames[b].far_stack) learn(argument, kAllBits);
    }

    std::vector<Word> values;
    for (const Slot& slot : slots_)
      if (slot.known_bits != 0) values.push_back(slot.value);
    if (!all_fit_ || values.size() != slots_.size()) return std::nullopt;
    return values;
  }

 private:
  static constexpr Word kAllBits = ~Word{0};

  // A `char` or a `short` has only the low bits of its value, and only those are read from it.
  struct Slot {
    Word value = 0;
    Word known_bits = 0;
  };

  void learn(Word value, Word bits) {
    const ValueSource source = record_.sources[next_source_++];
    Word assumed = source.value;
    if (source.kind == ValueSource::Kind::InFrame) {
      assumed += frame_;
    } else if (source.kind == ValueSource::Kind::LiveSlot) {
      Slot& slot = slots_[source.value];
      slot = {slot.value | (value & ~slot.known_bits), slot.known_bits | bits};
      assumed = slot.value;
    } else if (bits == kAllBits && is_copy_of_literal(value, assumed)) {
      return;
    }
    all_fit_ = all_fit_ && (assumed & bits) == value;
  }

  // A save turns a literal into a String.
  bool is_copy_of_literal(Word value, Word constant) const {
    const auto has_literal = [&](const ir::FrameMap::Body& body) {
      const Module& module = *body.function->module;
      return constant >= module.literals_address &&
             constant - module.data.address < module.data.bytes.size();
    };
    return std::ranges::any_of(record_.map.bodies, has_literal) && env_.strings.is_string(value) &&
           env_.strings.equal(value, constant);
  }

  const Environment& env_;
  const FrameRecord& record_;
  Address frame_;
  std::vector<Slot> slots_;
  std::size_t next_source_ = 0;
  bool all_fit_ = true;
};

}  // namespace

std::optional<Interpreter::Adoption> Interpreter::adopt(const CanonicalTask& task) {
  if (task.is_preempted || task.frames.size() > kMostFrames) return std::nullopt;
  Adoption made{task.stack};
  for (std::span rest(task.frames); !rest.empty();) {
    const auto last = std::ranges::find_if(rest, [](const CanonicalFrame& frame) {
      return frame.function->at(frame.position).opcode() == Opcode::CallExt;
    });
    if (last == rest.end()) return std::nullopt;
    // A tail call spills the slots of all the frames below it.
    made.frames.spilled = {made.frames.slots.size(), made.frames.control.size()};
    made.parts.push_back({task.frames.size() - rest.size(), 0, 0, made.frames.spilled});
    if (!adopt_part({rest.begin(), last + 1}, made)) return std::nullopt;
    rest = {last + 1, rest.end()};
  }
  const bool fits = made.parts.back().stack_top == Arena::stack_begin() + task.stack.size() &&
                    made.frames.control.size() <= env_.side_stack_words();
  return fits ? std::optional(std::move(made)) : std::nullopt;
}

bool Interpreter::adopt_part(std::span<const CanonicalFrame> frames, Adoption& made) {
  Adoption::Part& part = made.parts.back();
  Stack<Word>& control = made.frames.control;
  write_unaligned(control.extend(kReturnAddressWords), processor_.stop);
  std::unordered_map<Address, Word> slots;  // In a recursion, the innermost frame has them.
  for (std::span rest = frames; !rest.empty();) {
    const Routine& routine = routines_.translated(rest.front().function->id);
    const FrameRecord* record = find_record(routine, rest);
    if (record == nullptr) return false;
    if (rest.size() == frames.size()) {
      part.frame =
          rest.front().registers[number_of(Register::SP)] - to_word(record->map.bodies.front().sp);
      part.stack_top = part.frame;
      const Address below = part.first_frame == 0 ? Arena::stack_begin() : (&part)[-1].stack_top;
      if (part.frame < below + kWordSize) return false;
    }
    const CodePointer return_address = routine.code.data() + record->return_offset;
    const CallTail tail = CallTail::before(return_address);
    const auto values =
        LiveValues(env_, *record, tail.live_count, part.stack_top).take(rest, made.stack);
    if (!values || !env_.has_room(part.stack_top, routine.stack_size)) return false;
    auto value = values->begin();
    for_each_live_slot({return_address, {}}, [&](Address slot) { slots[slot] = *value++; });
    for (std::size_t i = 0; i < tail.saved_count; ++i) {
      control.push_back(record->saves_slots ? (*values)[i] : 0);
    }
    write_unaligned(control.extend(kReturnAddressWords), return_address);
    part.stack_top += tail.depth;
    rest = rest.subspan(record->map.bodies.size());
  }
  for_each_frame(control.from(part.start.height), [&](const Frame& waiting) {
    for_each_live_slot(waiting, [&](Address slot) {
      made.frames.slots.push_back({slot, slots[slot]});
    });
  });
  return true;
}

}  // namespace ccs::interpreter
