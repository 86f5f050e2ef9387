// What is known of the bytes that a load or a store touches.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "vm/ir/graph.h"

namespace ccs::ir {

// The address is root + offset + the values of the indices.
struct MemoryAccess {
  enum class Root {
    Zero,     // A global.
    Frame,    // A local.
    Element,  // In a dynamic array.
    Pointer,  // Anywhere.
  };

  std::span<const ValueId> indices() const { return {index_nodes.data(), index_count}; }
  // The header of an object does not change.
  bool is_in_header() const { return root == Root::Pointer && offset < 0 && index_count == 0; }

  bool operator==(const MemoryAccess&) const = default;

  Root root = Root::Zero;
  ValueId root_value = ValueId::None;  // Of an Element or a Pointer.
  std::uint32_t element_size = 0;      // Of an Element.
  std::int64_t offset = 0;
  std::uint32_t size = 0;

  std::array<ValueId, 3> index_nodes{};  // Each is an Index.
  std::size_t index_count = 0;
  std::int64_t reach = 0;    // The most that they add up to.
  std::uint32_t stride = 0;  // Their sum is a multiple of this.
};

// For a load, a store or a Clear.
MemoryAccess access_of(const Graph& graph, const Node& node);

// It takes for granted that handles lead to objects. Where a damaged script makes that false, it
// may read stale values, but no check or mask depends on the answer.
bool may_overlap(const MemoryAccess& a, const MemoryAccess& b);

}  // namespace ccs::ir
