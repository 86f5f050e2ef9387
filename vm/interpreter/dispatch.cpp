#include "vm/interpreter/dispatch_loop.h"
#include "vm/ir/faults.h"

namespace ccs::interpreter {

void fail(Processor& processor, Part part, Word a, Word b, Word n) {
  ir::raise_fault(processor.env, part == Part::CallRecursive ? ir::Op::Call : op_of(part), a, b, n);
}

DispatchLoop plain_loop() { return make_loop<false>(); }

}  // namespace ccs::interpreter
