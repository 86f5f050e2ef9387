#include "vm/ir/faults.h"

#include "vm/base/fault.h"

namespace ccs::ir {

void raise_fault(const Environment& env, Op op, Word a, Word b, Word n) {
  switch (op) {
    case Op::NonNull: env.heap.raise_unusable(a);
    case Op::NonNullString: raise_null_string();
    case Op::Index: raise_index_out_of_range(as_int(a), n);
    case Op::Element: raise_outside_array(env.memory, a, std::int64_t{as_int(b)} * n);
    case Op::Sqrt: raise_negative_root(as_float(a));
    case Op::CountLoop: env.raise_loop_limit();
    case Op::Call: env.raise_stack_overflow();
    case Op::Jump: env.raise_interrupted();
    default: raise_division_by_zero();
  }
}

}  // namespace ccs::ir
