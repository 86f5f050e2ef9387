#include "vm/interpreter/translation.h"

#include "vm/ir/passes.h"
#include "vm/ir/verify.h"

namespace ccs::interpreter {

Translation translate(const Function& function, const Environment& environment,
                      std::optional<std::uint32_t> hot_threshold) {
  ir::Graph graph = ir::optimised_graph(function, environment);
  prepare_for_selection(graph);
  if (environment.verifies_translations) ir::verify(graph, "prepare_for_selection");
  BlockCode code = select_instructions(graph, environment.program);
  if (environment.verifies_translations) verify_selection(graph, code);
  std::vector<OsrEntry> osr_entries;
  if (hot_threshold) osr_entries = add_warm_spots(graph, code, environment, *hot_threshold <= 1);
  const std::uint32_t slot_count = allocate_slots(graph, code, osr_entries);
  std::vector<Operation> operations = arrange(graph, std::move(code));
  return {std::move(graph), slot_count, std::move(operations), std::move(osr_entries)};
}

}  // namespace ccs::interpreter
