// The order of the passes.
#include <algorithm>
#include <string_view>
#include <utility>

#include "vm/ir/lifter.h"
#include "vm/ir/passes.h"
#include "vm/ir/verify.h"

namespace ccs::ir {
namespace {

// One attempt finds nearly all resident cells. Another is needed for an address that was stored in
// one of them.
constexpr int kMostAttempts = 6;

Graph lift_with_right_cells(const Function& function, const Environment& environment,
                            Inlining inlining, std::optional<std::uint32_t> loop_start) {
  Cells cells;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    Graph graph = lift(function, environment, cells, inlining, loop_start).graph;
    clean_up(graph);
    const IdVector<ValueId, std::uint32_t> uses = graph.count_uses();
    for (ValueId value{}; uses.contains(value); value = ValueId{number_of(value) + 1}) {
      if (uses[value] == 0 || graph[value].op != Op::Local) continue;
      const CellId cell{graph[value].immediates[1]};
      if (cell != CellId::Copy) cells.make_resident(cell);
    }
    if (cells.take_changes()) continue;
    if (!loop_start) return graph;

    // The whole function decides on the cells, as an address may have been taken before the loop.
    Lifted whole = lift(function, environment, cells, inlining, loop_start);
    whole.graph.refresh();
    if (std::ranges::count(whole.graph.order, whole.start) == 0) break;
    start_at(whole.graph, whole.start, ValueList(whole.graph[whole.start].parameters));
    return std::move(whole.graph);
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

Graph optimise(const Function& function, const Environment& environment, Inlining inlining,
               std::optional<std::uint32_t> loop_start) {
  Graph graph = lift_with_right_cells(function, environment, inlining, loop_start);
  const PassRunner run{graph, environment};
  run.check("lift");
  run(simplify, "simplify");
  if (thread_branches(graph)) {
    run.check("thread_branches");
    run(simplify, "simplify");
  }
  if (remove_allocations(graph)) {
    run.check("remove_allocations");
    run(simplify, "simplify");
  }
  run(form_switches, "form_switches");
  run(form_selects, "form_selects");
  run(hoist_invariants, "hoist_invariants");
  return graph;
}

}  // namespace

Graph optimised_graph(const Function& function, const Environment& environment,
                      std::optional<std::uint32_t> loop_start) {
  if (environment.never_translated.contains(function.id)) {
    throw Untranslatable{"a debugger needs its lines"};
  }
  if (environment.program.addresses_whole_stack()) {
    throw Untranslatable{"a module can reach into every frame"};
  }
  try {
    return optimise(function, environment, Inlining::On, loop_start);
  } catch (const Untranslatable&) {
    return optimise(function, environment, Inlining::Off, loop_start);  // A callee may be to blame.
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
