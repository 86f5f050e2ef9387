// Looks shapes up in the instruction set.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "vm/interpreter/shape.h"

namespace ccs::interpreter {

// The shapes of one tree that begin with these two parts.
std::span<const Shape> trees_starting_with(Part root, Part first_operand);

// The number of an instruction.
std::optional<std::size_t> find_instruction(const Shape& shape);

}  // namespace ccs::interpreter
