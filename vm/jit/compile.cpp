#include "vm/jit/compile.h"

#include "vm/ir/passes.h"
#include "vm/ir/verify.h"

namespace ccs::jit {

Compiled compile(const Function& function, const OsrEntry* loop, const CodeContext& context,
                 Listing listing) {
  constexpr std::size_t kWorkPerNode = 400;
  if (loop != nullptr && loop->values.size() > Exchange::kMostArguments) {
    throw ir::Untranslatable{"its loop has too many live values"};
  }
  ir::Graph graph =
      ir::optimised_graph(function, context.env, loop != nullptr ? loop->loop_start : std::nullopt);
  graph.allow_work(kWorkPerNode * graph.nodes.size());
  const bool verifies = context.env.verifies_translations;
  if (loop != nullptr) ir::start_at(graph, loop->block, loop->values);
  if (loop != nullptr && verifies) ir::verify(graph, "start_at");
  ir::optimise_for_registers(graph, context.env);

  Lowered lowered = lower(std::move(graph), context.env, backend::registers());
  if (verifies) verify_lowering(lowered);
  allocate_registers(lowered, backend::registers());
  if (verifies) verify_allocation(lowered, backend::registers());
  return {backend::assemble(lowered, context, loop != nullptr ? Start::AtLoop : Start::AtEntry,
                            listing),
          std::move(lowered.graph.bodies), lowered.graph.stack_size};
}

}  // namespace ccs::jit
