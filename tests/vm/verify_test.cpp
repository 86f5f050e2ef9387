// The checks of the translator's own work notice what they are meant to.
#include "vm/ir/verify.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "runtime/engine/engine_state.h"
#include "tests/harness/running.h"
#include "vm/interpreter/translation.h"
#include "vm/ir/passes.h"

namespace ccs::test {
namespace {

class Invariants : public testing::Test {
 protected:
  Invariants() {
    link_all(engine_, {compile("int a[4]; int f(int i, int k) { int x = a[i] / k; a[0] = x;"
                               "if (x > k) { a[1] = k; x = a[k]; } return x; }")});
    graph = ir::optimised_graph(env().program.modules()[0]->bodies[0], env());
  }

  const Environment& env() { return EngineState::of(engine_).env; }

  interpreter::BlockCode select() {
    interpreter::prepare_for_selection(graph);
    interpreter::BlockCode code = interpreter::select_instructions(graph, env().program);
    interpreter::verify_selection(graph, code);
    return code;
  }

  static auto breaks(const char* invariant) {
    return testing::ThrowsMessage<std::logic_error>(testing::HasSubstr(invariant));
  }
  void verify() const { ir::verify(graph, "the test"); }

  ir::Graph graph;

 private:
  Engine engine_;
};

TEST_F(Invariants, AValueIsDefinedBeforeItsUse) {
  verify();
  ir::ValueList& nodes = graph[ir::BlockId::Entry].nodes;
  std::reverse(nodes.begin(), nodes.end() - 1);
  EXPECT_THAT([&] { verify(); }, breaks("defined on every path"));
}

TEST_F(Invariants, AValueFromOneBranchIsNotUsedAfterTheJoin) {
  const ir::BlockId branch = graph[ir::BlockId::Entry].successors[0];
  graph.end_of(graph.order.back()).operands[0] = graph.end_of(branch).operands[0];
  EXPECT_THAT([&] { verify(); }, breaks("defined on every path"));
}

TEST_F(Invariants, AJumpPassesEachParameter) {
  graph.add_parameter(graph.order.back());
  EXPECT_THAT([&] { verify(); }, breaks("an argument for each parameter"));
}

TEST_F(Invariants, PredecessorsAreUpToDate) {
  graph[graph.order.back()].predecessors.pop_back();
  EXPECT_THAT([&] { verify(); }, breaks("predecessors"));
}

TEST_F(Invariants, AnInstructionReadsOnlySlotsThatAreWritten) {
  interpreter::BlockCode code = select();
  code[ir::BlockId::Entry].erase(code[ir::BlockId::Entry].begin());
  EXPECT_THAT([&] { interpreter::verify_selection(graph, code); }, breaks("defined on every path"));
}

TEST_F(Invariants, NoEffectIsLost) {
  interpreter::BlockCode code = select();
  std::vector<interpreter::Operation>& branch = code[graph[ir::BlockId::Entry].successors[0]];
  branch.erase(branch.begin());
  EXPECT_THAT([&] { interpreter::verify_selection(graph, code); }, breaks("every effect"));
}

}  // namespace
}  // namespace ccs::test
