// The order in which both the bytecode's blocks and the graph's are gone through.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "vm/base/small_vector.h"

namespace ccs::ir {

// Lists what can be reached from `entry` in reverse postorder, without recursion.
// `enter(item)` gives its successors, or nothing if it was entered before. Where the order leaves a
// choice, earlier successors come first.
template <typename Item, typename Enter>
SmallVector<Item, 2> reverse_postorder(Item entry, Enter enter) {
  SmallVector<Item, 2> order;
  std::vector<std::pair<Item, SmallVector<Item, 2>>> path;
  path.emplace_back(entry, *enter(entry));
  while (!path.empty()) {
    auto& [item, successors] = path.back();
    if (successors.empty()) {
      order.push_back(item);
      path.pop_back();
      continue;
    }
    const Item next = successors.back();
    successors.pop_back();
    if (auto following = enter(next)) path.emplace_back(next, std::move(*following));
  }
  std::ranges::reverse(order);
  return order;
}

}  // namespace ccs::ir
