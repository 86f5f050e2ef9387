#include "vm/ir/optimiser.h"

#include "vm/ir/lifter.h"
#include "vm/ir/passes.h"

namespace ccs::ir {
namespace {

// One attempt finds nearly all resident cells. Another is needed for an address that was stored in
// one of them.
constexpr int kMostAttempts = 6;

Graph lift_with_right_cells(const Function& function, const Environment& environment,
                            Inlining inlining) {
  Cells cells;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    Graph graph = lift(function, environment, cells, inlining);
    clean_up(graph);
    const IdVector<ValueId, std::uint32_t> uses = graph.count_uses();
    for (ValueId value{}; uses.contains(value); value = ValueId{number_of(value) + 1}) {
      if (uses[value] != 0 && graph[value].op == Op::Local) {
        cells.make_resident(CellId{graph[value].immediates[1]});
      }
    }
    if (!cells.take_changes()) return graph;
  }
  throw Untranslatable{"addresses of its locals keep escaping"};
}

Graph optimise(const Function& function, const Environment& environment, Inlining inlining) {
  Graph graph = lift_with_right_cells(function, environment, inlining);
  simplify(graph);
  if (thread_branches(graph)) simplify(graph);
  form_switches(graph);
  form_selects(graph);
  hoist_invariants(graph);
  return graph;
}

}  // namespace

Graph optimised_graph(const Function& function, const Environment& environment) {
  if (environment.program.addresses_whole_stack()) {
    throw Untranslatable{"a module can reach into every frame"};
  }
  try {
    return optimise(function, environment, Inlining::On);
  } catch (const Untranslatable&) {
    return optimise(function, environment, Inlining::Off);  // A callee may be to blame.
  }
}

// A value that is no longer loaded may turn out a constant, or an address that is known.
void optimise_for_registers(Graph& graph) {
  add_preheaders(graph);
  remove_redundancy(graph);
  simplify(graph);
  hoist_invariants(graph);
  hoist_loads(graph);
  remove_redundancy(graph);
}

}  // namespace ccs::ir
