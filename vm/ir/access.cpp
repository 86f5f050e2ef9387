#include "vm/ir/access.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace ccs::ir {
namespace {

using Root = MemoryAccess::Root;

// Bounds the search through a long sum.
constexpr int kMostTerms = 8;

std::uint32_t size_of(const Node& node) {
  switch (node.op) {
    case Op::Load8:
    case Op::Store8: return 1;
    case Op::Load16:
    case Op::Store16: return 2;
    case Op::Clear: return node.immediates[0];
    default: return kWordSize;
  }
}

// Says whether the value is a constant or an Index, and has been added to the access.
bool take_term(const Graph& graph, ValueId value, MemoryAccess& access) {
  const Node& node = graph[value];
  if (node.op == Op::Constant) {
    access.offset += as_int(node.immediates[0]);
    return true;
  }
  if (node.op != Op::Index || access.index_count == access.index_nodes.size()) return false;
  const auto [length, stride, unused] = node.immediates;
  const std::uint64_t reach = std::uint64_t{std::max(length, 1U) - 1} * stride;
  if (reach > std::numeric_limits<std::int32_t>::max()) return false;
  access.index_nodes[access.index_count++] = value;
  access.reach += static_cast<std::int64_t>(reach);
  access.stride = std::gcd(access.stride, stride);
  return true;
}

// For two accesses that count from the same place, or from places a multiple of `period` apart.
bool offsets_may_meet(const MemoryAccess& a, const MemoryAccess& b, std::uint32_t period) {
  const std::int64_t distance = b.offset - a.offset;
  if (period == 0 && (distance >= a.reach + a.size || -distance >= b.reach + b.size)) return false;
  if (period == 0 && std::ranges::equal(a.indices(), b.indices())) {
    return distance < a.size && -distance < b.size;
  }
  // Different fields of an array of structs.
  const std::int64_t step = std::gcd(period, std::gcd(a.stride, b.stride));
  if (step == 0) return true;
  const std::int64_t phase = (distance % step + step) % step;
  return phase < a.size || step - phase < b.size;
}

}  // namespace

MemoryAccess access_of(const Graph& graph, const Node& node) {
  MemoryAccess access{.offset = node.op == Op::Clear ? 0 : as_int(node.immediates[0]),
                      .size = size_of(node)};
  ValueId rest = node.operands.back();
  for (int terms = 0; graph[rest].op == Op::Add && terms < kMostTerms; ++terms) {
    const ValueList& sum = graph[rest].operands;
    if (take_term(graph, sum[1], access)) {
      rest = sum[0];
    } else if (take_term(graph, sum[0], access)) {
      rest = sum[1];
    } else {
      break;
    }
  }
  if (take_term(graph, rest, access)) return access;
  const Op op = graph[rest].op;
  access.root = op == Op::Frame ? Root::Frame : op == Op::Element ? Root::Element : Root::Pointer;
  if (op != Op::Frame) access.root_value = rest;
  if (op == Op::Element) access.element_size = graph[rest].immediates[0];
  return access;
}

bool may_overlap(const MemoryAccess& a, const MemoryAccess& b) {
  if (a.root == b.root && a.root_value == b.root_value) return offsets_may_meet(a, b, 0);
  if (a.is_in_header() || b.is_in_header()) return false;
  if (a.root == Root::Pointer || b.root == Root::Pointer) return true;
  return a.root == b.root && offsets_may_meet(a, b, std::gcd(a.element_size, b.element_size));
}

}  // namespace ccs::ir
