#include "vm/interpreter/dispatch_loop.h"

namespace ccs::interpreter {

DispatchLoop sampled_loop() { return make_loop<true>(); }

}  // namespace ccs::interpreter
