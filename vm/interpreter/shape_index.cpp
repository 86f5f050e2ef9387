#include "vm/interpreter/shape_index.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include "vm/interpreter/instruction_set.h"

namespace ccs::interpreter {
namespace {

bool sorts_before(const Shape& a, const Shape& b) {
  return std::memcmp(a.parts.data(), b.parts.data(), a.parts.size()) < 0;
}

const Shape& shape_of(std::size_t number) { return kInstructionSet[number]; }

struct SortedShapes {
  SortedShapes() : numbers(kInstructionSet.size()) {
    std::iota(numbers.begin(), numbers.end(), std::size_t{0});
    std::ranges::sort(numbers, sorts_before, shape_of);
    for (const std::size_t number : numbers) {
      const Shape& shape = shape_of(number);
      if (shape.end_of(0) == shape.size) trees.push_back(shape);
    }
  }

  std::vector<std::size_t> numbers;
  std::vector<Shape> trees;
};

const SortedShapes& sorted_shapes() {
  static const SortedShapes kSorted;
  return kSorted;
}

}  // namespace

std::span<const Shape> trees_starting_with(Part root, Part first_operand) {
  const std::vector<Shape>& trees = sorted_shapes().trees;
  const auto start_of = [](const Shape& shape) { return std::pair(shape[0], shape[1]); };
  const std::pair wanted(root, first_operand);
  return {std::ranges::lower_bound(trees, wanted, {}, start_of),
          std::ranges::upper_bound(trees, wanted, {}, start_of)};
}

std::optional<std::size_t> find_instruction(const Shape& shape) {
  const std::vector<std::size_t>& numbers = sorted_shapes().numbers;
  const auto found = std::ranges::lower_bound(numbers, shape, sorts_before, shape_of);
  return found != numbers.end() && shape_of(*found) == shape ? std::optional(*found) : std::nullopt;
}

}  // namespace ccs::interpreter
