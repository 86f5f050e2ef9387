#include "vm/ir/frame_map.h"

#include <cstring>
#include <utility>

#include "support/ids.h"
#include "vm/memory/arena.h"

namespace ccs::ir {
namespace {

// Null if it lies outside. The parameters of damaged code can reach below the stack.
std::uint8_t* find_in(std::span<std::uint8_t> stack, Address address, std::uint32_t size) {
  const std::size_t at = address - Arena::stack_begin();
  return std::uint64_t{at} + size <= stack.size() ? &stack[at] : nullptr;
}

}  // namespace

void FrameRecord::clear_pieces(Address frame, std::span<std::uint8_t> stack) const {
  for (const auto [offset, size] : map.pieces) {
    if (std::uint8_t* place = find_in(stack, frame + to_word(offset), size))
      std::memset(place, 0, size);
  }
}

void FrameRecord::describe(std::span<const Word> live_values, Address frame,
                           CanonicalTask& task) const {
  auto next_value = [&, source = sources.begin()]() mutable {
    const auto [kind, value] = *source++;
    if (kind == ValueSource::Kind::Live) return live_values[value];
    return kind == ValueSource::Kind::InFrame ? frame + value : value;
  };
  const auto find = [&](std::int32_t offset, std::uint32_t size) {
    return find_in(task.stack, frame + to_word(offset), size);
  };

  const std::size_t first = task.frames.size();
  for (const FrameMap::Body& body : map.bodies) {
    CanonicalFrame& made = task.frames.emplace_back(CanonicalFrame{body.function, body.position});
    const std::uint8_t* object = body.object ? find(*body.object, kWordSize) : nullptr;
    if (object != nullptr) made.object = read_unaligned<Address>(object);
  }
  for (const auto [offset, size] : map.pieces) {
    const Word value = next_value();
    if (std::uint8_t* place = find(offset, size)) std::memcpy(place, &value, size);
  }
  for (std::size_t b = 0; b < map.bodies.size(); ++b) {
    const FrameMap::Body& body = map.bodies[b];
    CanonicalFrame& made = task.frames[first + b];
    for (std::size_t i = 0; i < made.registers.size(); ++i) {
      if (body.registers[i]) made.registers[i] = next_value();
    }
    made.registers[number_of(Register::SP)] = frame + to_word(body.sp);
    while (made.far_stack.size() < body.far_depth) made.far_stack.push_back(next_value());
    made.next_arguments = body.next_arguments;
    made.next_has_object = body.next_has_object;
  }
}

}  // namespace ccs::ir
