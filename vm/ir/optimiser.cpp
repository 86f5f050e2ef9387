// The order of the passes.
#include <string_view>

#include "vm/ir/lifter.h"
#include "vm/ir/passes.h"
#include "vm/ir/verify.h"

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

// Runs passes on a graph, and verifies it after each if the environment asks for that.
struct PassRunner {
  Graph& graph;
  const Environment& environment;

  void check(std::string_view step) const {
    if (environment.verifies_translations) verify(graph, step);
  }
  void operator()(void (*pass)(Graph&), std::string_view name) const {
    pass(graph);
    check(name);
  }
};

Graph optimise(const Function& function, const Environment& environment, Inlining inlining) {
  Graph graph = lift_with_right_cells(function, environment, inlining);
  const PassRunner run{graph, environment};
  run.check("lift");
  run(simplify, "simplify");
  if (thread_branches(graph)) {
    run.check("thread_branches");
    run(simplify, "simplify");
  }
  run(form_switches, "form_switches");
  run(form_selects, "form_selects");
  run(hoist_invariants, "hoist_invariants");
  run(remove_barriers, "remove_barriers");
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
void optimise_for_registers(Graph& graph, const Environment& environment) {
  const PassRunner run{graph, environment};
  run(add_preheaders, "add_preheaders");
  run(remove_redundancy, "remove_redundancy");
  run(simplify, "simplify");
  run(hoist_invariants, "hoist_invariants");
  run(hoist_loads, "hoist_loads");
  run(remove_redundancy, "remove_redundancy");
}

}  // namespace ccs::ir
