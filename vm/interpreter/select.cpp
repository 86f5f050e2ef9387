// Goes through each block backwards, and gives each node the shape that takes in the most of the
// nodes that it depends on. Those then run later than they stood, so a load must not pass a write,
// and nodes that can fault must stay in their order.
#include <algorithm>
#include <array>

#include "vm/interpreter/shape_index.h"
#include "vm/interpreter/translation.h"

namespace ccs::interpreter {
namespace {

using ir::BlockId;
using ir::Node;
using ir::Op;
using ir::ValueId;

// Up to this many accesses each work out their address anew, rather than spend a dispatch on it.
constexpr std::uint32_t kMostCopies = 3;

// Seeking a character in long UTF-8 text looks for an interrupt first.
constexpr bool can_stop_script(Op op) { return ir::is_needed(op) || op == Op::CharAt; }

struct Binding {
  enum class Role : std::uint8_t {
    Root,
    Absorbed,  // The node runs here, and nowhere else.
    Copied,    // The node runs here, and also where it did before.
    Leaf,
    Neutral,  // A NonNull that checks nothing.
  };

  ValueId value = ValueId::None;
  Role role = Role::Leaf;
  bool is_under_copy = false;
};
using Role = Binding::Role;

// What matching has used up so far.
struct Progress {
  std::size_t ordered_left = 0;  // How many of the ordered nodes still lie before the instruction.
  ValueId copied = ValueId::None;  // The last address that was copied, which has one use less.
};

struct Match {
  const Tree* tree = nullptr;
  std::array<Binding, Shape::kMostParts> bindings{};
  Progress progress{};

  const Shape& shape() const { return *tree->shape; }
};

class Selector {
 public:
  Selector(const ir::Graph& graph, const Program& program)
      : graph_(graph), program_(program), uses_(graph.count_uses()), facts_(graph.nodes.size()) {}

  std::vector<Operation> select(BlockId block) {
    survey(block);
    std::vector<Operation> operations;
    const ir::ValueList& nodes = graph_[block].nodes;
    operations.reserve(nodes.size() / 2 + 1);
    for (auto value = nodes.rbegin(); value != nodes.rend(); ++value) {
      const bool is_needed = ir::is_needed(graph_[*value].op);
      if (facts_[*value].is_absorbed || (!is_needed && uses_[*value] == 0)) continue;
      if (is_needed) ordered_.pop_back();
      root_ = *value;
      operations.push_back(select_root());
    }
    std::ranges::reverse(operations);
    return operations;
  }

 private:
  struct Facts {
    std::uint32_t writes_before = 0;  // In its block. Calls count too.
    std::uint32_t calls_before = 0;
    PartSet parts = 0;           // Its own, and those of all in its block that it depends on.
    std::uint32_t accesses = 0;  // The loads and stores in its block that have it as their address.
    bool is_copyable = false;
    bool is_absorbed = false;
  };

  void survey(BlockId block) {
    std::uint32_t writes = 0;
    std::uint32_t calls = 0;
    for (const ValueId value : graph_[block].nodes) {
      const Node& node = graph_[value];
      facts_[value].writes_before = writes;
      facts_[value].calls_before = calls;
      facts_[value].parts = set_of(part_of(node.op)) |
                            set_of(part_of(ir::mirror_of(node.op).value_or(node.op))) |
                            parts_in(node.operands, block);
      if (ir::changes_memory(node.op)) ++writes;
      if (ir::kind_of(node.op) == ir::OpKind::Calls) ++calls;
      if (ir::is_needed(node.op)) ordered_.push_back(value);

      if (!ir::is_load(node.op) && !ir::is_store(node.op)) continue;
      const ValueId address = node.operands.back();
      if (graph_[address].block != block) continue;
      Facts& facts = facts_[address];
      facts.is_copyable = ++facts.accesses == uses_[address] && facts.accesses <= kMostCopies &&
                          ir::only_computes(graph_[address].op);
    }
  }

  PartSet parts_in(const ir::ValueList& values, BlockId block) const {
    PartSet parts = 0;
    for (const ValueId value : values) {
      if (graph_[value].block == block && !is_global(value)) parts |= facts_[value].parts;
    }
    return parts;
  }

  Operation select_root() {
    const Node& node = graph_[root_];
    switch (node.op) {
      case Op::Call:
      case Op::CallNative: return select_call(node);
      case Op::Jump:
      case Op::KeepAlive: {
        Operation operation{Shape{part_of(node.op)}, {}, {{0, node.site}}};
        for (const ValueId value : node.operands) operation.operands.push_back(use(value));
        if (node.op == Op::KeepAlive) operation.call = root_;
        return operation;
      }
      case Op::CountLoop: return {Shape{Part::CountLoop}, {}, {{0, node.site}}};
      case Op::Count:
        return {Shape{Part::Count},
                {{Operand::Kind::Literal, node.immediates[0]},
                 {Operand::Kind::Literal, node.immediates[1]}},
                {{0, node.site}}};
      case Op::Branch: return build(best_match(Part::JumpIf, node.operands));
      default: break;
    }
    if (node.op == Op::Store32 && graph_.as_constant(node.operands[1])) {
      return build(best_match(Part::Set, {node.operands[0]}));
    }
    const bool has_value = ir::kind_of(node.op) < ir::OpKind::Writes;
    return build(has_value ? best_match(Part::Set, {root_})
                           : best_match(part_of(node.op), node.operands));
  }

  Operation select_call(const Node& node) {
    Part part = part_of(node.op);
    if (node.op == Op::Call && program_.function(FunctionId{node.immediates[0]}).recursion_group ==
                                   graph_.function().recursion_group) {
      part = Part::CallRecursive;
    }
    Operation call{
        Shape{part}, {{Operand::Kind::Result, number_of(root_)}}, {{0, node.site}}, root_};
    for (const ValueId value : node.operands) call.operands.push_back(leaf({value}));
    return call;
  }

  // Matching.

  Match best_match(Part root, const ir::ValueList& operands) const {
    const Op first = graph_[operands[0]].op;
    const std::optional<Op> mirror = ir::mirror_of(first);
    const PartSet parts = facts_[root_].parts;
    Match best;
    int best_gain = -1;
    Match match{nullptr, {Binding{root_, Role::Root}}};
    const auto try_shapes = [&](Part first_part) {
      for (const Tree& tree : trees_starting_with(root, first_part)) {
        if ((tree.needs & ~parts) != 0) continue;
        match.tree = &tree;
        match.progress = {ordered_.size()};
        if (!match_operands(match, 0, operands, false)) continue;
        const int gain = gain_of(match);
        if (gain < best_gain || (gain == best_gain && tree.shape->size >= best.shape().size) ||
            reads_what_it_absorbs(match)) {
          continue;
        }
        best = match;
        best_gain = gain;
      }
    };
    try_shapes(Part::Slot);
    try_shapes(part_of(first));
    if (mirror && *mirror != first) try_shapes(part_of(*mirror));
    return best;
  }

  // An absorbed node gets no slot. Its uses were counted before the match, though, and a copy of an
  // address is a new use of the leaves under it.
  static bool reads_what_it_absorbs(const Match& match) {
    const std::span bindings = std::span(match.bindings).first(match.shape().size);
    return std::ranges::any_of(bindings, [&](const Binding& leaf) {
      const auto absorbs_it = [&](const Binding& other) {
        return other.role == Role::Absorbed && other.value == leaf.value;
      };
      return leaf.role == Role::Leaf && std::ranges::any_of(bindings, absorbs_it);
    });
  }

  static int gain_of(const Match& match) {
    return static_cast<int>(
        std::count_if(match.bindings.begin(), match.bindings.begin() + match.shape().size,
                      [](const Binding& binding) {
                        return binding.role == Role::Absorbed || binding.role == Role::Copied;
                      }));
  }

  // Last operand first, which is the opposite of the order in which they run.
  bool match_operands(Match& match, std::size_t part, std::span<const ValueId> operands,
                      bool is_under_copy) const {
    std::array<std::size_t, 3> starts{part + 1};
    for (std::size_t i = 1; i < operands.size(); ++i) starts[i] = match.tree->ends[starts[i - 1]];
    for (std::size_t i = operands.size(); i-- > 0;) {
      if (!match_tree(match, starts[i], operands[i], is_under_copy)) return false;
    }
    return true;
  }

  bool match_tree(Match& match, std::size_t part, ValueId value, bool is_under_copy) const {
    const Part wanted = match.shape()[part];
    if (wanted == Part::Slot) {
      match.bindings[part] = {value, Role::Leaf, is_under_copy};
      return value != root_ || is_global_in_reach(value);
    }
    const Node& node = graph_[value];
    if (part_of(node.op) == wanted &&
        match_node(match, part, value, node.operands, is_under_copy)) {
      return true;
    }
    if (ir::mirror_of(node.op) == op_of(wanted)) {
      const std::array exchanged = {node.operands[1], node.operands[0]};
      if (match_node(match, part, value, exchanged, is_under_copy)) return true;
    }
    match.bindings[part] = {value, Role::Neutral};
    return wanted == Part::NonNull && match_tree(match, part + 1, value, is_under_copy);
  }

  bool match_node(Match& match, std::size_t part, ValueId value, std::span<const ValueId> operands,
                  bool is_under_copy) const {
    const Progress before = match.progress;
    const std::optional<Role> role = role_for(value, is_under_copy, match.progress);
    if (role && match_operands(match, part, operands, role == Role::Copied)) {
      match.bindings[part] = {value, *role, is_under_copy};
      return true;
    }
    match.progress = before;
    return false;
  }

  // How the node can become part of the root's instruction, if it can.
  std::optional<Role> role_for(ValueId value, bool is_under_copy, Progress& progress) const {
    if (value == root_) return Role::Root;
    const Node& node = graph_[value];
    // A global is better read as a slot. Moving a node past a call would keep its operands alive.
    if (node.block != graph_[root_].block || is_global(value) ||
        facts_[value].calls_before != facts_[root_].calls_before) {
      return std::nullopt;
    }
    if (is_under_copy)
      return ir::only_computes(node.op) ? std::optional(Role::Copied) : std::nullopt;
    if (uses_[value] > (value == progress.copied ? 2U : 1U)) {
      if (!facts_[value].is_copyable) return std::nullopt;
      progress.copied = value;
      return Role::Copied;
    }
    if (!ir::only_computes(node.op) && !sees_same_memory(value)) return std::nullopt;
    if (ir::can_fault(node.op)) {
      std::size_t& left = progress.ordered_left;
      if (left == 0 || ordered_[left - 1] != value) return std::nullopt;
      --left;
    }
    return Role::Absorbed;
  }

  bool sees_same_memory(ValueId value) const {
    return graph_[value].block == graph_[root_].block &&
           facts_[value].writes_before == facts_[root_].writes_before;
  }
  bool is_global(ValueId value) const {
    return graph_[value].op == Op::Load32 && graph_.as_constant(graph_[value].operands[0]);
  }
  bool is_global_in_reach(ValueId value) const {
    return is_global(value) && sees_same_memory(value);
  }

  // Building.

  Operation build(const Match& match) {
    ordered_.shrink_to(match.progress.ordered_left);
    Operation operation{match.shape()};
    for (std::uint32_t part = 0; part < match.shape().size; ++part) {
      const Binding& binding = match.bindings[part];
      if (binding.role == Role::Absorbed) facts_[binding.value].is_absorbed = true;
      if (binding.role == Role::Copied && !binding.is_under_copy) --uses_[binding.value];
      if (part == 0 || (binding.role != Role::Leaf && binding.role != Role::Neutral &&
                        can_stop_script(graph_[binding.value].op))) {
        operation.sites.push_back({part, graph_[binding.value].site});
      }
      add_immediates(operation, match.shape()[part], binding);
    }
    return operation;
  }

  void add_immediates(Operation& operation, Part part, const Binding& binding) {
    const Node& node = graph_[binding.value];
    Operands& operands = operation.operands;
    if (part == Part::Slot) return operands.push_back(leaf(binding));
    if (part == Part::Set) {
      return operands.push_back(node.op == Op::Store32
                                    ? global_of(node)
                                    : Operand{Operand::Kind::Result, number_of(root_)});
    }
    // Targets, and the size of a Switch, are filled in when the blocks are arranged.
    for (std::size_t i = 0; i < describe(part).immediates; ++i) {
      operands.push_back({Operand::Kind::Literal,
                          binding.role == Role::Neutral ? ir::kCheckNothing : node.immediates[i]});
    }
  }

  Operand leaf(const Binding& binding) {
    const ValueId value = binding.value;
    if (binding.is_under_copy) ++uses_[value];
    if (!is_global_in_reach(value)) return use(value);
    --uses_[value];
    return global_of(graph_[value]);
  }

  Operand use(ValueId value) {
    facts_[value].is_copyable = false;  // It gets a slot anyway.
    if (const std::optional<Word> constant = graph_.as_constant(value)) {
      return {Operand::Kind::Constant, *constant};
    }
    return {Operand::Kind::Use, number_of(value)};
  }

  // An address that has only turned out constant after the last folding still has its offset apart.
  Operand global_of(const Node& access) const {
    return {Operand::Kind::Global,
            graph_[access.operands.back()].immediates[0] + access.immediates[0]};
  }

  const ir::Graph& graph_;
  const Program& program_;
  IdVector<ValueId, std::uint32_t> uses_;
  IdVector<ValueId, Facts> facts_;
  ir::ValueList ordered_;  // The nodes before the root that can fault or have effects.
  ValueId root_ = ValueId::None;
};

}  // namespace

BlockCode select_instructions(const ir::Graph& graph, const Program& program) {
  Selector selector(graph, program);
  BlockCode code(graph.blocks.size());
  for (const BlockId block : graph.order) code[block] = selector.select(block);
  return code;
}

}  // namespace ccs::interpreter
