#include "runtime/events/charge.h"

#include "runtime/host.h"
#include "runtime/host_error.h"

namespace ccs::modules {

Charge charge_for(Engine& engine, std::size_t bytes) {
  Heap& heap = detail::Host::of(engine).env.heap;
  with_faults_as_errors([&] { heap.charge(bytes); });
  return {&heap, [bytes](Heap* charged) { charged->refund(bytes); }};
}

}  // namespace ccs::modules
