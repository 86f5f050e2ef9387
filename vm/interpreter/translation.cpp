#include "vm/interpreter/translation.h"

#include "vm/ir/passes.h"
#include "vm/ir/verify.h"

namespace ccs::interpreter {

Translation translate(const Function& function, const Environment& environment,
                      std::optional<std::uint32_t> hot_threshold,
                      std::optional<std::uint32_t> loop_start) {
  ir::Graph graph = ir::optimised_graph(function, environment, loop_start);
  prepare_for_selection(graph);
  if (environment.verifies_translations) ir::verify(graph, "prepare_for_selection");
  BlockCode code = select_instructions(graph, environment.program);
  if (environment.verifies_translations) verify_selection(graph, code);
  std::vector<WarmSpot> spots;
  if (hot_threshold) spots = add_warm_spots(graph, code, environment, *hot_threshold);
  const std::uint32_t slot_count = allocate_slots(graph, code, spots);
  std::vector<Operation> operations = arrange(graph, std::move(code));
  return {std::move(graph), slot_count, std::move(operations), std::move(spots)};
}

}  // namespace ccs::interpreter
