// Bounds on the operands of each node, from arithmetic, from the tests and checks that lead to the
// node, and from the way that loops count. Nothing is assumed of memory, so they hold for any code.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "vm/ir/loops.h"

namespace ccs::ir {

// Of a word as a signed number. Both ends belong to it.
struct Range {
  static constexpr std::int64_t kLeast = std::numeric_limits<std::int32_t>::min();
  static constexpr std::int64_t kGreatest = std::numeric_limits<std::int32_t>::max();

  bool contains(std::int64_t number) const { return low <= number && number <= high; }
  bool is_index_below(Word length) const { return low >= 0 && high < length; }

  std::int64_t low = kLeast;
  std::int64_t high = kGreatest;
};

// For the first two operands, just before the node runs.
using OperandRanges = IdVector<ValueId, std::array<Range, 2>>;

OperandRanges find_ranges(Graph& graph, const Loops& loops);

}  // namespace ccs::ir
