// Goes through the blocks in order. What only computes is looked up among the nodes that dominate
// it. What depends on memory is looked up in a short list of facts, which flows along the edges.
#include <algorithm>
#include <unordered_map>

#include "vm/ir/builder.h"
#include "vm/ir/loop_effects.h"
#include "vm/ir/passes.h"
#include "vm/ir/replacements.h"

namespace ccs::ir {
namespace {

// Repeating a load, or a NonNull, would give this value.
struct Fact {
  Op op;
  ValueId address;
  Word offset;
  ValueId value;
  MemoryAccess access{};

  bool is_about_same(const Fact& other) const {
    return op == other.op && address == other.address && offset == other.offset;
  }
};
using Facts = std::vector<Fact>;

const Fact* find_fact(const Facts& facts, const Fact& wanted) {
  const auto found =
      std::ranges::find_if(facts, [&](const Fact& fact) { return fact.is_about_same(wanted); });
  return found != facts.end() ? &*found : nullptr;
}

class Eliminator {
 public:
  explicit Eliminator(Graph& graph)
      : graph_(graph),
        dominators_(graph),
        loops_(graph),
        replacements_(graph),
        facts_after_(graph.blocks.size()),
        carried_(loops_.size()) {}

  void run() {
    for (const BlockId block : loops_.order()) {
      enter(block);
      ValueList nodes = std::move(graph_[block].nodes);
      nodes.erase_if([&](ValueId value) { return is_redundant(value); });
      graph_[block].nodes = std::move(nodes);
      if (closes_loop(block)) {
        for (const Fact& fact : carried_[loops_.innermost(graph_[block].successors[0])]) {
          pass_on(block, fact, facts_);
        }
      }
      facts_after_[block] = facts_;
    }
  }

 private:
  static constexpr std::size_t kMostFacts = 32;
  static constexpr std::size_t kMostCarried = 4;

  struct Computed {
    ValueId value;
    std::uint32_t calls_before;
  };

  void enter(BlockId block) {
    const BlockList& predecessors = graph_[block].predecessors;
    if (predecessors.empty()) return;
    facts_ = facts_after_[predecessors.front()];
    if (loops_.is_header(block)) {
      const LoopEffects effects(graph_, loops_, loops_.around(block));
      std::erase_if(facts_, [&](const Fact& fact) {
        return fact.op == Op::NonNull ? effects.has_calls : effects.may_change(fact.access);
      });
      if (!effects.has_calls) carry_variables(block, effects);
    } else if (predecessors.size() > 1 && graph_.end_of(predecessors.front()).op == Op::Jump) {
      graph_.spend_work(predecessors.size());
      Facts merged;
      for (Fact& fact : facts_)
        if (merge(block, fact)) merged.push_back(fact);
      facts_ = std::move(merged);
    }
  }

  bool closes_loop(BlockId block) const {
    const BlockList& next = graph_[block].successors;
    return !next.empty() && loops_.place_of(next[0]) <= loops_.place_of(block);
  }

  // A global or a field that the loop assigns to becomes a parameter, so that no round has to wait
  // for the store of the last. The stores stay, as a fault must find them done.
  void carry_variables(BlockId header, const LoopEffects& effects) {
    const Loop& loop = loops_.around(header);
    Facts& carried = carried_[loops_.innermost(header)];
    for (const LoopEffects::Write& write : effects.writes) {
      const Node& store = graph_[write.node];
      if (store.op != Op::Store32 || carried.size() == kMostCarried) continue;
      const ValueId address = replacements_.resolve(store.operands[1]);
      Fact fact{Op::Load32, address, store.immediates[0], ValueId::None, write.access};
      const auto is_alias = [&](const LoopEffects::Write& other) {
        return other.access != write.access && may_overlap(other.access, write.access);
      };
      if (loops_.contains(loop, graph_[address].block) || find_fact(carried, fact) != nullptr ||
          std::ranges::any_of(effects.writes, is_alias)) {
        continue;
      }
      const BlockId preheader = preheader_of(graph_, loop);
      pass_on(preheader, fact, facts_after_[preheader]);
      fact.value = graph_.add_parameter(header);
      carried.push_back(fact);
      learn(fact);
    }
  }

  // Gives the Jump that ends the block one more argument.
  void pass_on(BlockId block, const Fact& wanted, const Facts& known) {
    const Fact* fact = find_fact(known, wanted);
    const ValueId value =
        fact != nullptr
            ? fact->value
            : graph_.nodes.add({Op::Load32, {wanted.address}, {wanted.offset}, {}, block});
    if (fact == nullptr) graph_[block].nodes.insert_before_last(value);
    graph_.end_of(block).operands.push_back(value);
  }

  // Says whether all paths know the value. Where they differ, it becomes a parameter.
  bool merge(BlockId block, Fact& fact) {
    const BlockList& predecessors = graph_[block].predecessors;
    bool is_agreed = true;
    for (const BlockId from : predecessors) {
      const Fact* other = find_fact(facts_after_[from], fact);
      if (other == nullptr) return false;
      is_agreed = is_agreed && other->value == fact.value;
    }
    if (is_agreed) return true;
    for (const BlockId from : predecessors) {
      graph_.end_of(from).operands.push_back(find_fact(facts_after_[from], fact)->value);
    }
    fact.value = graph_.add_parameter(block);
    return true;
  }

  bool is_redundant(ValueId value) {
    Node& node = graph_[value];
    for (ValueId& operand : node.operands) operand = replacements_.resolve(operand);
    ValueId same = value;
    if (node.op == Op::NonNull) {
      same = recall({node.op, node.operands[0], node.immediates[0], node.operands[0]}, value);
    } else if (is_load(node.op)) {
      same = recall({node.op, node.operands[0], node.immediates[0], value, access_of(graph_, node)},
                    value);
    } else if (only_computes(node.op)) {
      same = find_computed(value);
    } else if (kind_of(node.op) == OpKind::Writes) {
      note_write(node);
    } else if (kind_of(node.op) == OpKind::Calls) {
      facts_.clear();
      ++calls_;
    }
    if (same != value) replacements_.replace(value, same);
    return same != value;
  }

  ValueId recall(const Fact& fact, ValueId otherwise) {
    if (const Fact* known = find_fact(facts_, fact)) return known->value;
    learn(fact);
    return otherwise;
  }

  void learn(const Fact& fact) {
    if (facts_.size() == kMostFacts) facts_.erase(facts_.begin());
    facts_.push_back(fact);
  }

  void note_write(const Node& node) {
    const MemoryAccess access = written_by(graph_, node);
    std::erase_if(facts_, [&](const Fact& fact) {
      return fact.op != Op::NonNull && may_overlap(fact.access, access);
    });
    if (node.op == Op::Store32 || node.op == Op::StoreHandle) {
      learn({Op::Load32, node.operands[1], node.immediates[0], node.operands[0], access});
    }
  }

  // Keeping a value across a call costs as much as working it out again.
  ValueId find_computed(ValueId value) {
    const Node& node = graph_[value];
    const Computed here{value, calls_};
    Computed& last = computed_.try_emplace(hash_of(node), here).first->second;
    const Node& other = graph_[last.value];
    if (!computes_alike(other, node) || last.calls_before != calls_ ||
        !dominators_.dominates(other.block, node.block)) {
      last = here;
    }
    return last.value;
  }

  Graph& graph_;
  Dominators dominators_;
  Loops loops_;
  Replacements replacements_;
  std::unordered_map<Word, Computed> computed_;  // By hash.
  std::uint32_t calls_ = 0;
  Facts facts_;
  IdVector<BlockId, Facts> facts_after_;
  IdVector<LoopId, Facts> carried_;  // In the order of their parameters.
};

}  // namespace

void remove_redundancy(Graph& graph) {
  Eliminator(graph).run();
  clean_up(graph);
}

}  // namespace ccs::ir
