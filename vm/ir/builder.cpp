#include "vm/ir/builder.h"

#include <bit>
#include <cmath>
#include <utility>

namespace ccs::ir {
namespace {

constexpr Word kByteMask = 0xFF;

// Dividing by these is multiplying by their reciprocal, exactly.
bool has_exact_reciprocal(float value) {
  int exponent = 0;
  return std::abs(std::frexp(value, &exponent)) == 0.5F && std::isnormal(value) &&
         std::isnormal(1 / value);
}

}  // namespace

Word hash_of(const Node& node) {
  constexpr Word kScatter = 0x9E3779B1;
  Word hash = number_of(node.op) + (node.immediates[0] + node.immediates[1]) * kScatter;
  for (const ValueId value : node.operands) hash = (hash * kScatter ^ number_of(value)) * kScatter;
  return hash;
}

bool computes_alike(const Node& a, const Node& b) {
  return a.op == b.op && a.operands == b.operands && a.immediates == b.immediates;
}

// Granlund and Montgomery's division by multiplication.
Immediates reciprocal_of(Word divisor) {
  const Word shift = 31 + static_cast<Word>(std::bit_width(divisor - 1));
  return {static_cast<Word>((std::uint64_t{1} << shift) / divisor + 1), shift, divisor};
}

void Builder::move_to(BlockId block) {
  block_ = block;
  first_reusable_ = graph_.nodes.next_id();
}

ValueId Builder::emit(Op op, ValueList operands, Immediates immediates) {
  Node node{op, std::move(operands), immediates};
  if (const std::optional<ValueId> folded = fold(node)) return *folded;
  if (!only_computes(node.op)) {
    const ValueId value = append(std::move(node));
    if (kind_of(op) == OpKind::Calls) first_reusable_ = value;
    return value;
  }

  ValueId& recent = recent_like(node);
  if (recent != ValueId::None && recent >= first_reusable_ &&
      computes_alike(graph_[recent], node)) {
    return recent;
  }
  if (op == Op::NonNull || op == Op::NonNullString) learn_nonzero(node.operands[0]);
  recent = append(std::move(node));
  return recent;
}

void Builder::jump(BlockId target, ValueList arguments) {
  append({Op::Jump, std::move(arguments)});
  graph_[block_].successors = {target};
}

void Builder::branch(ValueId condition, BlockId if_true, BlockId if_false) {
  while ((op_of(condition) == Op::Eq || op_of(condition) == Op::Ne) &&
         graph_.as_constant(operand(condition, 1)) == 0U) {
    if (op_of(condition) == Op::Eq) std::swap(if_true, if_false);
    condition = operand(condition, 0);
  }
  if (const std::optional<bool> truth = truth_of(condition)) {
    return jump(*truth ? if_true : if_false);
  }
  append({Op::Branch, {condition}});
  graph_[block_].successors = {if_true, if_false};
}

void Builder::learn_nonzero(ValueId value) {
  if (truth_of(value)) return;
  if (!nonzero_from_.contains(value)) nonzero_from_.resize(graph_.nodes.size(), BlockId::None);
  nonzero_from_[value] = block_;
}

std::optional<bool> Builder::truth_of(ValueId value) const {
  if (const std::optional<Word> constant = graph_.as_constant(value)) return *constant != 0;
  const BlockId from = nonzero_from_.contains(value) ? nonzero_from_[value] : BlockId::None;
  if (from == BlockId::None) return std::nullopt;
  const bool holds = dominators_ != nullptr ? dominators_->dominates(from, block_) : from == block_;
  return holds ? std::optional(true) : std::nullopt;
}

// May change the node instead of giving another value for it.
std::optional<ValueId> Builder::fold(Node& node) {
  if (is_load(node.op) || is_store(node.op)) fold_address(node);
  if (!only_computes(node.op) || node.operands.empty()) return std::nullopt;
  if (node.op == Op::Select) {
    const std::optional<bool> truth = truth_of(node.operands[0]);
    return truth ? std::optional(node.operands[*truth ? 1 : 2]) : std::nullopt;
  }
  if (const std::optional<ValueId> constant = fold_constants(node)) return constant;

  if (const auto mirror = mirror_of(node.op); mirror && graph_.as_constant(node.operands[0])) {
    node.op = *mirror;
    std::swap(node.operands[0], node.operands[1]);
  }
  const ValueId a = node.operands.front();
  const ValueId b = node.operands.back();
  switch (node.op) {
    case Op::Add: return fold_add(a, b);
    // That a pointer was good before says nothing now: the host may have destroyed its object.
    case Op::NonNull: return is_address(as_sum(a).base) ? std::optional(a) : std::nullopt;
    case Op::NonNullString: return truth_of(a) == true ? std::optional(a) : std::nullopt;
    case Op::Both:
      if (a == b || truth_of(a) == true) return emit(Op::Ne, {b, graph_.constant(0)});
      return std::nullopt;
    default: break;
  }
  const std::optional<Word> constant = graph_.as_constant(b);
  return constant && a != b ? fold_with_constant(node.op, a, *constant) : std::nullopt;
}

std::optional<ValueId> Builder::fold_constants(const Node& node) {
  const std::optional<Word> a = graph_.as_constant(node.operands.front());
  const std::optional<Word> b = graph_.as_constant(node.operands.back());
  const auto [n, m, k] = node.immediates;
  if (!a || !b || node.op == Op::Element || fails(node.op, *a, *b, n)) return std::nullopt;
  return graph_.constant(compute(node.op, *a, *b, n, m, k));
}

// An address becomes (base + index) + constant, whatever the order in which it was put together.
std::optional<ValueId> Builder::fold_add(ValueId a, ValueId b) {
  if (op_of(a) == Op::Sub && operand(a, 1) == b) return operand(a, 0);
  const Sum left = as_sum(a);
  if (const std::optional<Word> constant = graph_.as_constant(b)) {
    if (*constant == 0) return a;
    // Going back to the base keeps it alive longer, so for numbers it is only done to end a chain.
    const bool is_chain = as_sum(left.base).offset != 0;
    if (left.offset == 0 || !(is_address(left.base) || is_chain)) return std::nullopt;
    return emit(Op::Add, {left.base, graph_.constant(left.offset + *constant)});
  }
  const Sum right = as_sum(b);
  if (!is_address(left.base) && !is_address(right.base)) return std::nullopt;
  if (left.offset != 0 || right.offset != 0) {
    const ValueId sum = emit(Op::Add, {left.base, right.base});
    return emit(Op::Add, {sum, graph_.constant(left.offset + right.offset)});
  }
  if (op_of(a) == Op::Index && op_of(b) != Op::Index) return emit(Op::Add, {b, a});
  return std::nullopt;
}

std::optional<ValueId> Builder::fold_with_constant(Op op, ValueId a, Word b) {
  switch (op) {
    case Op::Sub: return emit(Op::Add, {a, graph_.constant(0 - b)});
    case Op::Mul: return b == 1 ? std::optional(a) : std::nullopt;
    case Op::Or: return b == 0 ? std::optional(a) : std::nullopt;
    case Op::Div:
    case Op::Mod: return fold_division(op, a, b);
    case Op::Eq:
      if (b == 1 && is_boolean(a)) return a;
      [[fallthrough]];
    case Op::Ne: return b == 0 ? fold_zero_test(op, a) : std::nullopt;
    case Op::FAdd: return b == 0 && graph_.adds_float_zero(a) ? std::optional(a) : std::nullopt;
    case Op::And: {
      const bool is_byte = op_of(a) == Op::Load8 || is_boolean(a) ||
                           (op_of(a) == Op::And && graph_.as_constant(operand(a, 1)) == kByteMask);
      return b == kByteMask && is_byte ? std::optional(a) : std::nullopt;
    }
    case Op::FDiv:
      if (!has_exact_reciprocal(as_float(b))) return std::nullopt;
      return emit(Op::FMul, {a, graph_.constant(to_word(1 / as_float(b)))});
    default: return std::nullopt;
  }
}

std::optional<ValueId> Builder::fold_division(Op op, ValueId a, Word divisor) {
  if (as_int(divisor) < 2) return std::nullopt;
  return emit(op == Op::Div ? Op::DivBy : Op::ModBy, {a}, reciprocal_of(divisor));
}

std::optional<ValueId> Builder::fold_zero_test(Op op, ValueId a) {
  if (op == Op::Ne && is_boolean(a)) return a;
  if (op == Op::Eq && is_int_comparison(op_of(a))) {
    return emit(opposite_of(op_of(a)), graph_[a].operands);
  }
  return truth_of(a) == true ? std::optional(graph_.constant(to_word(op == Op::Ne))) : std::nullopt;
}

void Builder::fold_address(Node& node) {
  ValueId& address = node.operands.back();
  Word& displacement = node.immediates[0];
  for (Sum sum = as_sum(address); sum.offset != 0; sum = as_sum(address)) {
    address = sum.base;
    displacement += sum.offset;
  }
  if (const std::optional<Word> constant = graph_.as_constant(address)) {
    address = graph_.constant(*constant + std::exchange(displacement, 0));
  }
}

Builder::Sum Builder::as_sum(ValueId value) const {
  if (op_of(value) == Op::Add) {
    if (const auto offset = graph_.as_constant(operand(value, 1))) {
      return {operand(value, 0), *offset};
    }
  }
  return {value, 0};
}

// Whether the value is an address, or the part of one that comes from an index.
bool Builder::is_address(ValueId value) const {
  const Op op = op_of(value);
  return op == Op::Index || op == Op::Element || op == Op::Frame || op == Op::Local ||
         (op == Op::Add && op_of(operand(value, 1)) == Op::Index);
}

bool Builder::is_boolean(ValueId value) const {
  const Op op = op_of(value);
  return is_int_comparison(op) || op == Op::Both || op == Op::SameText;
}

ValueId Builder::append(Node node) {
  node.site = site_;
  node.block = block_;
  const ValueId value = graph_.nodes.add(std::move(node));
  graph_[block_].nodes.push_back(value);
  return value;
}

ValueId& Builder::recent_like(const Node& node) { return recent_[hash_of(node) >> 24]; }

}  // namespace ccs::ir
