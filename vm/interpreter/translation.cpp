#include "vm/interpreter/translation.h"

#include "vm/ir/optimiser.h"

namespace ccs::interpreter {

Translation translate(const Function& function, const Environment& environment) {
  ir::Graph graph = ir::optimised_graph(function, environment);
  prepare_for_selection(graph);
  BlockCode code = select_instructions(graph, environment.program);
  const std::uint32_t slot_count = allocate_slots(graph, code);
  std::vector<Operation> operations = arrange(graph, std::move(code));
  return {std::move(graph), slot_count, std::move(operations)};
}

}  // namespace ccs::interpreter
