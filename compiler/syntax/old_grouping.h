// Finds the chains of operators that AGS 3 groups otherwise than AGS 4, for `changes-in-ags4`.
#pragma once

#include <span>

#include "compiler/base/reporter.h"
#include "compiler/syntax/tree.h"

namespace ccs::compiler {

// An operand or an operator of a chain that is not yet grouped.
struct ChainLink {
  syntax::Expression* operand;
  Operator op;
  Range range;  // Of the operator.
  bool only_groups = false;
};

void check_old_grouping(std::span<const ChainLink> chain, Reporter& reporter);

}  // namespace ccs::compiler
