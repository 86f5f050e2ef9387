#include "vm/jit/compile.h"

#include "vm/ir/optimiser.h"
#include "vm/ir/passes.h"

namespace ccs::jit {

Compiled compile(const Function& function, const Entrance* loop, const Surroundings& surroundings,
                 Listing listing) {
  constexpr std::size_t kWorkPerNode = 400;
  if (function.may_yield && loop == nullptr) {
    throw ir::Untranslatable{"it may be suspended, though its hot loops are"};
  }
  if (loop != nullptr && loop->values.size() > Exchange::kMostArguments) {
    throw ir::Untranslatable{"its loop has too many live values"};
  }
  ir::Graph graph = ir::optimised_graph(function, surroundings.env);
  graph.allow_work(kWorkPerNode * graph.nodes.size());
  if (loop != nullptr) ir::start_at_loop(graph, *loop);
  ir::optimise_for_registers(graph);

  Lowered lowered = lower(std::move(graph), surroundings.env, backend::registers());
  allocate_registers(lowered, backend::registers());
  return {backend::assemble(lowered, surroundings, loop != nullptr ? Start::AtLoop : Start::AtEntry,
                            listing),
          std::move(lowered.graph.bodies), lowered.graph.stack_size};
}

}  // namespace ccs::jit
