// Starting inside a loop would give the loops around it a second entry. So the rest of their
// current round is a copy of its own, which leads to the whole loop at its header. The copies are
// numbered by level, from the inside out. Each block where paths meet gets a parameter for every
// live value, and clean_up removes the needless ones.
#include <algorithm>
#include <map>

#include "vm/ir/live_in.h"
#include "vm/ir/loops.h"
#include "vm/ir/passes.h"

namespace ccs::ir {
namespace {

class LoopEntry {
 public:
  LoopEntry(Graph& graph, BlockId start)
      : graph_(graph), loops_(graph), start_(start), copies_(graph.nodes.size(), ValueId::None) {
    if (!loops_.is_header(start)) nest_.push_back(nullptr);
    for (LoopId id = loops_.innermost(start); id != LoopId::None; id = loops_[id].parent) {
      nest_.push_back(&loops_[id]);
    }
    find_needs();
  }

  void run(const ValueList& values) {
    graph_[BlockId::Entry] = {};
    frame_ = append(BlockId::Entry, {Op::Frame});
    for (const ValueId value : values) {
      const ValueId parameter = graph_.add_parameter(BlockId::Entry);
      if (copies_.contains(value)) copies_[value] = parameter;
    }
    ValueList arguments = copies_of(needs_[start_]);
    if (std::ranges::count(arguments, ValueId::None) != 0) {
      throw Untranslatable{"a value of the loop is missing"};
    }
    append(BlockId::Entry, {Op::Jump, std::move(arguments)});
    const BlockId start = meeting_place(start_, 0);
    graph_[BlockId::Entry].successors = {start};
    while (!pending_.empty()) {
      const Copy copy = std::move(pending_.back());
      pending_.pop_back();
      fill(copy);
    }
  }

 private:
  struct Copy {
    BlockId original;
    std::size_t level;
    BlockId block;
    ValueList values;  // For the needs of the original.
  };

  void find_needs() {
    std::vector<DistantUse<ValueId>> uses;
    for (const BlockId block : graph_.order) {
      for (const ValueId value : graph_[block].nodes) {
        for (const ValueId operand : graph_[value].operands) {
          const BlockId home = graph_[operand].block;
          if (home == block || home == BlockId::None || graph_[operand].op == Op::Frame) continue;
          uses.push_back({operand, home, block});
        }
      }
    }
    live_in_ = find_live_in(graph_, std::move(uses));
    needs_.resize(graph_.blocks.size());
    for (const BlockId block : graph_.order) {
      needs_[block] = graph_[block].parameters;
      needs_[block].append(live_in_[block]);
    }
  }

  ValueList copies_of(ValueList values) const {
    for (ValueId& value : values) {
      const Op op = graph_[value].op;
      if (op != Op::Constant && op != Op::Local) value = op == Op::Frame ? frame_ : copies_[value];
    }
    return values;
  }

  ValueId append(BlockId block, Node node) {
    node.block = block;
    const ValueId value = graph_.nodes.add(std::move(node));
    graph_[block].nodes.push_back(value);
    return value;
  }

  std::size_t least_level_of(BlockId block) const {
    std::size_t level = 0;
    while (nest_[level] == nullptr || !loops_.contains(*nest_[level], block)) ++level;
    return level == 0 || nest_[level]->header == block ? level : level - 1;
  }

  BlockId meeting_place(BlockId original, std::size_t level) {
    level = std::max(level, least_level_of(original));
    const auto [entry, is_new] = meetings_.try_emplace({original, level}, graph_.blocks.next_id());
    if (is_new) {
      const BlockId block = graph_.blocks.add({});
      for (std::size_t i = 0; i < needs_[original].size(); ++i) graph_.add_parameter(block);
      pending_.push_back({original, level, block, graph_[block].parameters});
    }
    return entry->second;
  }

  void fill(const Copy& copy) {
    const Block original = graph_[copy.original];
    graph_.spend_work(copy.values.size() + original.nodes.size() + nest_.size());
    for (std::size_t i = 0; i < copy.values.size(); ++i) {
      copies_[needs_[copy.original][i]] = copy.values[i];
    }
    for (const ValueId value : original.nodes) {
      Node node = graph_[value];
      if (node.op == Op::Jump) node.operands.append(live_in_[original.successors[0]]);
      node.operands = copies_of(std::move(node.operands));
      copies_[value] = append(copy.block, std::move(node));
    }
    BlockList successors = graph_.end_of(copy.block).op == Op::Jump
                               ? BlockList{meeting_place(original.successors[0], copy.level)}
                               : copy_branches(original.successors, copy.level);
    graph_[copy.block].successors = std::move(successors);
  }

  // The copies are made in the order of the originals, which is that of the source.
  BlockList copy_branches(BlockList branches, std::size_t level) {
    std::map<BlockId, BlockId> copied;
    for (const BlockId branch : branches) copied.emplace(branch, BlockId::None);
    for (auto& [original, block] : copied) {
      block = graph_.blocks.add({});
      pending_.push_back({original, level, block, copies_of(needs_[original])});
    }
    for (BlockId& branch : branches) branch = copied[branch];
    return branches;
  }

  Graph& graph_;
  Loops loops_;
  BlockId start_;
  // By level. The last is the function, and the first is null unless the start is a header.
  std::vector<const Loop*> nest_;
  IdVector<BlockId, std::vector<ValueId>> live_in_;
  IdVector<BlockId, ValueList> needs_;  // The parameters, and then those.
  IdVector<ValueId, ValueId> copies_;   // In the block that is being filled.
  ValueId frame_ = ValueId::None;
  std::map<std::pair<BlockId, std::size_t>, BlockId> meetings_;
  std::vector<Copy> pending_;
};

}  // namespace

void start_at(Graph& graph, BlockId block, const ValueList& values) {
  LoopEntry(graph, block).run(values);
  clean_up(graph);
}

}  // namespace ccs::ir
