// An instruction of the interpreter is a small tree of IR operations, or a few trees in a row. Its
// shape lists their parts in prefix order, and is all that defines it: the selector matches shapes
// against the IR, and the handlers are generated from them.
//
// In memory, an instruction is the address of its handler, and then the immediates of its parts.
// Every leaf is a slot, which is any word of the arena, so one shape serves locals, temporaries,
// constants and globals alike.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "vm/ir/op.h"

namespace ccs::interpreter {

enum class Part : std::uint8_t {
#define CCS_OP(name, operands, immediates, kind) name,
#include "vm/ir/ops.def"
#undef CCS_OP
  Slot,           // The word at address n.
  Set,            // Writes a to address n.
  JumpIf,         // Goes n bytes from the start of the instruction, unless a is 0.
  JumpUnless,     // The same, if a is 0.
  CallRecursive,  // A Call that may come back to this function, and so saves its slots.
  Warm,           // Counts down the WarmSpot whose address follows, and stops when it is hot.
  Stop,           // Leaves the dispatch loop.
};

constexpr ir::Op op_of(Part part) { return static_cast<ir::Op>(part); }
constexpr Part part_of(ir::Op op) { return static_cast<Part>(op); }
constexpr bool is_call(Part part) {
  return part == Part::Call || part == Part::CallRecursive || part == Part::CallNative;
}

// routine.h says how a call is encoded. The immediates of a Switch are followed by a distance for
// each label, and one for all other values.
constexpr ir::OpInfo describe(Part part) {
  using ir::OpKind;
  switch (part) {
    case Part::Slot: return {"Slot", 0, 1, OpKind::Pure};
    case Part::Set: return {"Set", 1, 1, OpKind::Writes};
    case Part::Jump: return {"Jump", 0, 1, OpKind::Ends};
    case Part::JumpIf: return {"JumpIf", 1, 1, OpKind::Ends};
    case Part::JumpUnless: return {"JumpUnless", 1, 1, OpKind::Ends};
    case Part::Switch: return {"Switch", 1, 2, OpKind::Ends};  // The least label, and how many.
    case Part::Call: return {"Call", 0, 0, OpKind::Calls};
    case Part::CallRecursive: return {"CallRecursive", 0, 0, OpKind::Calls};
    case Part::CallNative: return {"CallNative", 0, 0, OpKind::Calls};
    case Part::KeepAlive: return {"KeepAlive", 0, 0, OpKind::Holds};
    case Part::Warm: return {"Warm", 0, 0, OpKind::Holds};
    case Part::Stop: return {"Stop", 0, 0, OpKind::Ends};
    default: return ir::info(op_of(part));
  }
}

struct Shape {
  static constexpr std::size_t kMostParts = 23;

  constexpr Shape() = default;
  template <typename... Operands>
  constexpr explicit Shape(Part root, const Operands&... operands) : parts{root}, size(1) {
    (append(operands), ...);
  }

  constexpr Part operator[](std::size_t index) const { return parts[index]; }
  constexpr bool operator==(const Shape&) const = default;

  constexpr void append(const Shape& other) {
    for (std::size_t i = 0; i < other.size; ++i) parts[size++] = other[i];
  }

  // Where the tree that starts at `index` ends.
  constexpr std::size_t end_of(std::size_t index) const {
    for (std::size_t open = 1; open > 0; --open) open += describe(parts[index++]).operands;
    return index;
  }

  // The number of immediates that the parts before `index` have.
  constexpr std::size_t immediates_before(std::size_t index) const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < index; ++i) count += describe(parts[i]).immediates;
    return count;
  }

  std::array<Part, kMostParts> parts{};
  std::uint8_t size = 0;
};

}  // namespace ccs::interpreter
