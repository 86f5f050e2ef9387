// Lets a pass replace values as it goes, and mend their uses afterwards.
#pragma once

#include <utility>

#include "vm/ir/graph.h"

namespace ccs::ir {

// Values that are to be read as others.
class Replacements {
 public:
  explicit Replacements(const Graph& graph) : by_(graph.nodes.size(), ValueId::None) {}

  void replace(ValueId value, ValueId by) { by_[value] = by; }
  bool is_replaced(ValueId value) const {
    return by_.contains(value) && by_[value] != ValueId::None;
  }

  ValueId resolve(ValueId value) {
    ValueId last = value;
    while (is_replaced(last)) last = by_[last];
    while (value != last) value = std::exchange(by_[value], last);
    return last;
  }

  void apply(Graph& graph) {
    for (const BlockId block : graph.order) {
      for (const ValueId value : graph[block].nodes) {
        for (ValueId& operand : graph[value].operands) operand = resolve(operand);
      }
    }
  }

 private:
  IdVector<ValueId, ValueId> by_;
};

}  // namespace ccs::ir
