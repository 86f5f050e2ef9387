// Which operators suit which operands.
#pragma once

#include <optional>

#include "compiler/check/context.h"

namespace ccs::compiler {

// The instruction for an operator other than && and ||. Nothing after an error, which is reported
// at `range` unless an operand is one already.
std::optional<Opcode> choose_opcode(Context& context, Operator op, const checked::Value& left,
                                    const checked::Value& right, Range range);

}  // namespace ccs::compiler
