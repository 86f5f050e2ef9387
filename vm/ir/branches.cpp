// The passes that reshape control flow.
#include <algorithm>
#include <map>

#include "vm/ir/builder.h"
#include "vm/ir/passes.h"

namespace ccs::ir {
namespace {

// Whether the block does nothing but branch on its one parameter, and starts no loop.
bool only_branches_on_parameter(const Graph& graph, BlockId id,
                                const IdVector<ValueId, std::uint32_t>& uses,
                                const IdVector<BlockId, bool>& is_passed) {
  const Block& block = graph[id];
  return id != BlockId::Entry && block.parameters.size() == 1 && block.nodes.size() == 1 &&
         graph.end_of(id).op == Op::Branch && graph.end_of(id).operands[0] == block.parameters[0] &&
         uses[block.parameters[0]] == 1 &&
         std::ranges::all_of(block.predecessors, [&](BlockId from) { return is_passed[from]; });
}

BlockId new_edge_to(Graph& graph, Builder& builder, BlockId target) {
  const BlockId edge = graph.blocks.add({});
  builder.move_to(edge);
  builder.jump(target);
  return edge;
}

// A side of an `if` that costs next to nothing if it runs in vain.
bool is_cheap_arm(const Graph& graph, BlockId id) {
  constexpr std::size_t kMostNodes = 2;
  const Block& arm = graph[id];
  return arm.nodes.size() <= kMostNodes && graph.end_of(id).op == Op::Jump &&
         std::all_of(arm.nodes.begin(), arm.nodes.end() - 1,
                     [&](ValueId value) { return kind_of(graph[value].op) == OpKind::Pure; });
}

// Says whether it could.
bool form_select(Graph& graph, Builder& builder, BlockId id) {
  const Node branch = graph.end_of(id);
  const BlockId if_true = graph[id].successors[0];
  const BlockId if_false = graph[id].successors[1];
  if (!is_cheap_arm(graph, if_true) || !is_cheap_arm(graph, if_false)) return false;
  const BlockId join = graph[if_true].successors[0];
  if (join != graph[if_false].successors[0]) return false;

  ValueList arguments = graph.end_of(if_true).operands;
  const ValueList others = graph.end_of(if_false).operands;
  std::size_t differences = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i)
    if (arguments[i] != others[i]) ++differences;
  if (differences > 1) return false;

  graph[id].nodes.pop_back();
  for (const BlockId arm : {if_true, if_false}) {
    graph[arm].nodes.pop_back();
    for (const ValueId value : graph[arm].nodes) {
      graph[value].block = id;
      graph[id].nodes.push_back(value);
    }
    graph[arm].nodes.clear();
  }
  builder.move_to(id);
  builder.set_site(branch.site);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i] == others[i]) continue;
    arguments[i] = builder.emit(Op::Select, {branch.operands[0], arguments[i], others[i]});
  }
  builder.jump(join, std::move(arguments));
  return true;
}

// A Branch on whether a value equals a constant.
struct CaseTest {
  ValueId subject;
  std::int32_t label;
  BlockId if_equal;
  BlockId otherwise;
  std::size_t node_count;  // The Branch, and the comparison if it needs one.
};

std::optional<CaseTest> as_case_test(const Graph& graph, BlockId id) {
  if (graph.end_of(id).op != Op::Branch) return std::nullopt;
  const ValueId condition = graph.end_of(id).operands[0];
  const Node& node = graph[condition];
  const BlockList& next = graph[id].successors;
  if ((node.op == Op::Eq || node.op == Op::Ne) && node.block == id) {
    if (const std::optional<Word> label = graph.as_constant(node.operands[1])) {
      const std::size_t equal = node.op == Op::Eq ? 0 : 1;
      return CaseTest{node.operands[0], as_int(*label), next[equal], next[1 - equal], 2};
    }
  }
  return CaseTest{condition, 0, next[1], next[0], 1};
}

class SwitchFormer {
 public:
  explicit SwitchFormer(Graph& graph)
      : graph_(graph), uses_(graph.count_uses()), is_taken_(graph.blocks.size()) {}

  // Says whether it has changed anything.
  bool run() {
    for (const BlockId block : graph_.order) {
      if (is_taken_[block]) continue;
      const std::optional<CaseTest> first = as_case_test(graph_, block);
      if (first && next_test_of(block, *first)) form(block, *first);
    }
    return has_formed_;
  }

 private:
  static constexpr std::size_t kFewestCases = 4;
  static constexpr std::int64_t kMostEntriesPerCase = 8;

  std::optional<CaseTest> next_test_of(BlockId head, const CaseTest& first) {
    head_ = head;
    return next_test(first.otherwise, first.subject);
  }

  void form(BlockId block, const CaseTest& first) {
    std::map<std::int32_t, BlockId> cases{{first.label, first.if_equal}};
    BlockId otherwise = first.otherwise;
    while (const std::optional<CaseTest> test = next_test(otherwise, first.subject)) {
      is_taken_[otherwise] = true;
      cases.emplace(test->label, test->if_equal);
      otherwise = test->otherwise;
    }
    const std::int64_t lowest = cases.begin()->first;
    const std::int64_t span = cases.rbegin()->first - lowest + 1;
    if (cases.size() < kFewestCases || span > std::ssize(cases) * kMostEntriesPerCase) return;

    BlockList& successors = graph_[block].successors;
    successors.clear();
    successors.resize(static_cast<std::size_t>(span) + 1, otherwise);
    has_formed_ = true;
    for (const auto& [label, target] : cases) {
      successors[static_cast<std::size_t>(label - lowest)] = target;
    }
    Node& end = graph_.end_of(block);
    end = {Op::Switch, {first.subject}, {static_cast<Word>(lowest)}, end.site, block};
  }

  // An `else if` chain on a global or a field reads it again each time, and finds the same.
  std::optional<CaseTest> next_test(BlockId block, ValueId subject) const {
    const std::optional<CaseTest> test = as_case_test(graph_, block);
    if (!test) return std::nullopt;
    const Node& first = graph_[subject];
    const Node& again = graph_[test->subject];
    const bool reads_again = again.block == block && is_load(again.op) && again.op == first.op &&
                             again.operands == first.operands &&
                             again.immediates == first.immediates && is_fresh(subject);
    const ValueList& nodes = graph_[block].nodes;
    const bool is_bare = nodes.size() == test->node_count + (reads_again ? 1 : 0) &&
                         std::all_of(nodes.begin(), nodes.end() - 1,
                                     [&](ValueId value) { return uses_[value] == 1; });
    return is_bare && (reads_again || test->subject == subject) ? test : std::nullopt;
  }

  // Whether the load is the last thing that its block does before the first test.
  bool is_fresh(ValueId load) const {
    const BlockId block = graph_[load].block;
    const std::optional<CaseTest> test = as_case_test(graph_, block);
    const ValueList& nodes = graph_[block].nodes;
    return block == head_ && test && nodes.size() > test->node_count &&
           nodes[nodes.size() - test->node_count - 1] == load;
  }

  Graph& graph_;
  IdVector<ValueId, std::uint32_t> uses_;
  IdVector<BlockId, bool> is_taken_;  // It is part of a chain that began earlier.
  BlockId head_ = BlockId::None;      // Where the current chain begins.
  bool has_formed_ = false;
};

}  // namespace

bool thread_branches(Graph& graph) {
  const IdVector<ValueId, std::uint32_t> uses = graph.count_uses();
  IdVector<BlockId, bool> is_passed(graph.blocks.size());
  Builder builder(graph);
  bool has_threaded = false;
  for (const BlockId id : graph.order) {
    if (only_branches_on_parameter(graph, id, uses, is_passed)) {
      const Block block = graph[id];
      builder.set_site(graph.end_of(id).site);
      for (const BlockId predecessor : block.predecessors) {
        const ValueId condition = graph.end_of(predecessor).operands[0];
        const BlockId if_true = new_edge_to(graph, builder, block.successors[0]);
        const BlockId if_false = new_edge_to(graph, builder, block.successors[1]);
        graph[predecessor].nodes.pop_back();
        builder.move_to(predecessor);
        builder.branch(condition, if_true, if_false);
      }
      has_threaded = true;
    }
    is_passed[id] = true;
  }
  if (has_threaded) clean_up(graph);
  return has_threaded;
}

void form_selects(Graph& graph) {
  Builder builder(graph);
  bool has_formed = false;
  for (const BlockId block : graph.order) {
    if (!graph[block].nodes.empty() && graph.end_of(block).op == Op::Branch) {
      has_formed = form_select(graph, builder, block) || has_formed;
    }
  }
  if (has_formed) clean_up(graph);
}

void form_switches(Graph& graph) {
  if (SwitchFormer(graph).run()) clean_up(graph);
}

}  // namespace ccs::ir
