// Looks up shapes in the instruction set.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "vm/interpreter/shape.h"

namespace ccs::interpreter {

// A set of parts, in which some share a bit. It serves to rule shapes out.
using PartSet = std::uint64_t;
constexpr PartSet set_of(Part part) { return PartSet{1} << number_of(part) % 64U; }

// An instruction that is one tree.
struct Tree {
  const Shape* shape;
  PartSet needs;  // The parts below its root that only a node can match.
  std::array<std::uint8_t, Shape::kMostParts> ends;  // Shape::end_of, for each part.
};

// Those that start with these two parts.
std::span<const Tree> trees_starting_with(Part root, Part first_operand);

// The number of the instruction with this shape.
std::optional<std::size_t> find_instruction(const Shape& shape);

}  // namespace ccs::interpreter
