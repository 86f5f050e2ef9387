#include "vm/interpreter/shape_index.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "vm/interpreter/instruction_set.h"

namespace ccs::interpreter {
namespace {

constexpr std::size_t kPartCount = number_of(Part::Stop) + 1U;

std::size_t key_of(Part root, Part first) {
  return number_of(root) * kPartCount + number_of(first);
}

Tree tree_of(const Shape& shape) {
  Tree tree{&shape, 0, {}};
  for (std::size_t i = shape.size; i-- > 0;) {
    std::size_t end = i + 1;
    for (int operand = 0; operand < describe(shape[i]).operands; ++operand) end = tree.ends[end];
    tree.ends[i] = static_cast<std::uint8_t>(end);
    if (i != 0 && shape[i] != Part::Slot && shape[i] != Part::NonNull) {
      tree.needs |= set_of(shape[i]);
    }
  }
  return tree;
}

struct ShapeIndex {
  static constexpr std::size_t kBuckets = 2048;

  ShapeIndex() {
    for (std::size_t number = 0; number < kInstructionSet.size(); ++number) {
      const Shape& shape = kInstructionSet[number];
      numbers[bucket_of(shape)] = static_cast<std::uint16_t>(number + 1);
      const Tree tree = tree_of(shape);
      if (tree.ends[0] != shape.size) continue;
      trees.push_back(tree);
      ++starts[key_of(shape[0], shape[1]) + 1];
    }
    std::ranges::sort(trees, [](const Tree& a, const Tree& b) {
      return std::memcmp(a.shape->parts.data(), b.shape->parts.data(), Shape::kMostParts) < 0;
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
  }

  // The one that has the shape, or else an empty one.
  std::size_t bucket_of(const Shape& shape) const {
    constexpr std::size_t kScatter = 131;
    std::size_t bucket = 0;
    for (std::size_t i = 0; i < shape.size; ++i) bucket = (bucket + number_of(shape[i])) * kScatter;
    while (numbers[bucket %= kBuckets] != 0 && kInstructionSet[numbers[bucket] - 1U] != shape) {
      ++bucket;
    }
    return bucket;
  }

  std::array<std::uint16_t, kBuckets> numbers{};  // Each plus 1.
  std::vector<Tree> trees;
  std::array<std::uint16_t, kPartCount * kPartCount + 1> starts{};  // In `trees`, by key.
};

const ShapeIndex& shape_index() {
  static const ShapeIndex kIndex;
  return kIndex;
}

}  // namespace

std::span<const Tree> trees_starting_with(Part root, Part first_operand) {
  const ShapeIndex& index = shape_index();
  const std::size_t key = key_of(root, first_operand);
  return std::span(index.trees).first(index.starts[key + 1]).subspan(index.starts[key]);
}

std::optional<std::size_t> find_instruction(const Shape& shape) {
  const ShapeIndex& index = shape_index();
  const std::size_t number = index.numbers[index.bucket_of(shape)];
  return number != 0 ? std::optional(number - 1) : std::nullopt;
}

}  // namespace ccs::interpreter
