// Stands in for the JIT in a build without one.
#include "vm/jit/jit.h"

namespace ccs::jit {

std::unique_ptr<JitTier> make_tier(Environment&, Options) { return nullptr; }

const char* find_obstacle() { return "this build has none"; }

std::string list_native_code(const Module&, Environment&) { return {}; }

}  // namespace ccs::jit
