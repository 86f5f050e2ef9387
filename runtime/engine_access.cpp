#include "runtime/engine_access.h"

#include "runtime/host.h"
#include "runtime/host_error.h"
#include "runtime/library/format.h"

namespace ccs {

detail::Host& host_of(Engine& engine) { return detail::Host::of(engine); }

bool may_be_text(Engine& engine, Word word) { return may_be_text(host_of(engine).env, word); }

Charge charge_for(Engine& engine, std::size_t bytes) {
  Charge charge(host_of(engine).env.heap);
  with_faults_as_errors([&] { charge.set(bytes); });
  return charge;
}

}  // namespace ccs
