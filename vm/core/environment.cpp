#include "vm/core/environment.h"

#include <fmt/core.h>

#include <limits>

namespace ccs {
namespace {

Word new_object(void* heap, Address, std::span<const Word> arguments) {
  return static_cast<Heap*>(heap)->new_object(TypeId{arguments[0]}, arguments[1]);
}

Word new_array(void* heap, Address, std::span<const Word> arguments) {
  return static_cast<Heap*>(heap)->new_array(TypeId{arguments[0]}, as_int(arguments[1]),
                                             arguments[2]);
}

Word copy_string(void* strings, Address, std::span<const Word> arguments) {
  return static_cast<Strings*>(strings)->copy(arguments[0]);
}

}  // namespace

Environment::Environment(Limits limits, bool is_utf8, std::function<void()> pin_roots)
    : arena(limits.memory, limits.stack),
      memory(arena.memory()),
      heap(arena, types, std::move(pin_roots)),
      strings(heap, memory, is_utf8),
      program(heap, types),
      natives{{"new object", new_object, &heap, ValueKind::Handle},
              {"new array", new_array, &heap, ValueKind::Handle},
              {"new String", copy_string, &strings, ValueKind::Handle}},
      time_limit(limits.time),
      loop_limit_(limits.loop_iterations),
      time_slice_(limits.time_slice),
      has_time_slices_(time_slice_.steps != 0 || time_slice_.time.count() > 0) {}

void Environment::raise_loop_limit() const {
  throw Fault{Problem::LoopLimit,
              fmt::format("loops ran more than {} times in one call; if that is meant, declare the "
                          "function 'noloopcheck'",
                          loop_limit_)};
}

Fault Environment::stack_overflow() const {
  return Fault{Problem::StackOverflow,
               fmt::format("calls and their locals need more than the {} KB of the stack",
                           (arena.stack_end() - Arena::stack_begin()) / 1024)};
}

void Environment::raise_stack_overflow() const { throw stack_overflow(); }

void Environment::raise_interrupted() const {
  if (interrupts.has(Interrupt::Host)) {
    throw Fault{Problem::Interrupted, "the script was interrupted"};
  }
  throw Fault{Problem::TimeLimit, "the script has run past its time limit"};
}

bool guards_dynamic_index(const Function& function, Instruction check_bounds) {
  const auto follows = [&](Instruction previous, Opcode opcode) {
    return previous.end() < function.end && function.at(previous.end()).opcode() == opcode &&
           function.at(previous.end()).reg() == previous.reg();
  };
  if (!follows(check_bounds, Opcode::Mul)) return false;
  const Instruction scale = function.at(check_bounds.end());
  return follows(scale, Opcode::DynamicBounds) && scale.literal(1) != 0 &&
         check_bounds.literal(1) == std::numeric_limits<std::int32_t>::max() / scale.literal(1);
}

}  // namespace ccs
