#include "vm/interpreter/translation.h"

#include "vm/ir/loops.h"
#include "vm/ir/optimiser.h"

namespace ccs::interpreter {

std::vector<Entrance> add_warm_spots(ir::Graph& graph, BlockCode& code, bool is_eager) {
  constexpr std::size_t kFewestOperations = 24;
  const ir::Loops loops(graph);
  std::vector<Entrance> entrances;
  std::size_t operations = 0;
  for (const ir::BlockId block : graph.order) {
    operations += code[block].size();
    if (loops.around(block).header == block) entrances.push_back({&graph.function(), block, {}});
  }
  const bool repeats = entrances.size() > 1 || graph.function().is_recursive;
  if (!is_eager && !repeats && operations < kFewestOperations) return {};
  for (std::size_t i = 0; i < entrances.size(); ++i) {
    std::vector<Operation>& start = code[entrances[i].block];
    start.insert(start.begin(), {.shape = Shape{Part::Warm}, .entrance = i});
  }
  return entrances;
}

Translation translate(const Function& function, const Environment& environment,
                      std::optional<std::uint32_t> hot_threshold) {
  ir::Graph graph = ir::optimised_graph(function, environment);
  prepare_for_selection(graph);
  BlockCode code = select_instructions(graph, environment.program);
  std::vector<Entrance> entrances;
  if (hot_threshold && !function.may_yield) {
    entrances = add_warm_spots(graph, code, *hot_threshold <= 1);
  }
  const std::uint32_t slot_count = allocate_slots(graph, code, entrances);
  std::vector<Operation> operations = arrange(graph, std::move(code));
  return {std::move(graph), slot_count, std::move(operations), std::move(entrances)};
}

}  // namespace ccs::interpreter
