// Where each value is live. Operation k, counted through the blocks in the graph's order, reads at
// time 2k and writes at time 2k + 1.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/interpreter/translation.h"

namespace ccs::interpreter {

struct TimeSpan {
  std::uint32_t begin;
  std::uint32_t end;
};

// A value's spans do not overlap, and are in no order. Every value that is written has one.
using Lifetimes = IdVector<ir::ValueId, std::vector<TimeSpan>>;

Lifetimes find_lifetimes(ir::Graph& graph, const BlockCode& code);

}  // namespace ccs::interpreter
