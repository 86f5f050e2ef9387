#include "compiler/check/ags_truth.h"

#include <unordered_map>
#include <unordered_set>

namespace ccs::compiler {
namespace {

// The operand that `&&` or `||` has turned into 0 or 1, if it is a pointer.
bool is_pointer_as_truth(const checked::Value& value) {
  const auto* outer = value.as<checked::Unary>();
  const auto* inner = outer != nullptr ? outer->operand->as<checked::Unary>() : nullptr;
  return inner != nullptr && outer->opcode == Opcode::NotReg && inner->opcode == Opcode::NotReg &&
         inner->operand->type->is_handle();
}

bool is_zero_literal(const checked::Value& value) {
  return value.as<checked::Literal>() != nullptr && value.as<checked::Literal>()->bits == 0;
}

// Follows such values through the variables, parameters and results of one file.
class TruthTracker {
 public:
  using Role = ValueUse::Role;
  using Value = checked::Value;

  TruthTracker(Context& context, const FileUses& file) : context_(context), file_(file) {}

  void follow(const std::vector<ValueUse>& uses) {
    for (auto use = uses.rbegin(); use != uses.rend(); ++use) {
      const Value* origin = find_origin(*use->value);
      if (origin == nullptr) continue;
      origins_[use->value] = origin;
      const Symbol* holder = holder_of(*use);
      if (holder != nullptr && holders_.emplace(holder, origin).second) has_grown_ = true;
    }
  }

  bool has_grown() { return std::exchange(has_grown_, false); }

  void report(const ValueUse& use) {
    const Value* origin = origin_of(use.value);
    if (origin == nullptr) return;
    const bool is_address = is_pointer_as_truth(*origin);
    if (!is_seen(use, is_address) || !reported_.insert(origin).second) return;
    const Report report = warn_unportable(
        context_.reporter, is_address ? Unportable::PointerTruth : Unportable::FloatTruth,
        origin->range);
    if (use.value->range.begin > origin->range.begin || use.value->range.end < origin->range.end)
      report.note(context_.at(use.value->range), "the value is used here");
  }

 private:
  const Value* origin_of(const Value* value) const {
    const auto found = origins_.find(value);
    return found != origins_.end() ? found->second : nullptr;
  }
  const Value* either(const Value* a, const Value* b) const {
    return origin_of(a) != nullptr ? origin_of(a) : origin_of(b);
  }
  const Value* origin_of_operand(const Value* operand) const {
    return operand->type->is(TypeKind::Float) ? operand : origin_of(operand);
  }

  // Its parts have been looked at.
  const Value* find_origin(const Value& value) const {
    if (!value.type->is(TypeKind::Integer)) return nullptr;
    if (is_pointer_as_truth(value))
      return context_.has(Feature::OperandAsResult) ? &value : nullptr;
    if (const auto* choice = value.as<checked::Conditional>())
      return either(choice->if_true, choice->if_false);
    if (const auto* retyped = value.as<checked::Retyped>()) return origin_of(retyped->operand);
    const auto* binary = value.as<checked::Binary>();
    if (binary == nullptr) {
      const auto held = holders_.find(symbol_of(value));
      return held != holders_.end() ? held->second : nullptr;
    }
    switch (binary->opcode) {
      case Opcode::FGreater:
      case Opcode::FLessThan:
      case Opcode::FGte:
      case Opcode::FLte: return &value;
      case Opcode::Jnz:
        if (const Value* left = origin_of_operand(binary->left)) return left;
        [[fallthrough]];
      case Opcode::Jz: return origin_of_operand(binary->right);
      case Opcode::BitAnd:
      case Opcode::BitOr:
      case Opcode::XorReg: return either(binary->left, binary->right);
      default: return nullptr;
    }
  }

  const Symbol* holder_of(const ValueUse& use) const {
    if (use.role == Role::Stored || use.role == Role::Result) return use.receiver;
    if (use.role == Role::Operand && use.whole->as<checked::Update>() != nullptr)
      return symbol_of(*use.whole->as<checked::Update>()->target);
    return file_.parameter_of(use);
  }

  // Whether more than its truth matters.
  bool is_seen(const ValueUse& use, bool is_address) const {
    switch (use.role) {
      case Role::Number:
      case Role::Subject:
      case Role::Case: return true;
      case Role::Stored:
        // Only a local of its own keeps an address.
        return use.wanted->size < kWordSize ||
               (is_address && use.receiver != nullptr &&
                use.receiver->kind != SymbolKind::Attribute &&
                (use.receiver->kind != SymbolKind::Local || use.receiver->type->is_array()));
      case Role::Argument:
        return holder_of(use) == nullptr && (use.wanted == nullptr || use.wanted->name != "bool");
      case Role::Operand: return is_calculated_with(use);
      default: return false;
    }
  }

  bool is_calculated_with(const ValueUse& use) const {
    const auto* update = use.whole->as<checked::Update>();
    const auto* binary = use.whole->as<checked::Binary>();
    if (update == nullptr && binary == nullptr) return false;
    const Value* other = update != nullptr           ? update->target
                         : binary->left == use.value ? binary->right
                                                     : binary->left;
    switch (update != nullptr ? update->opcode : binary->opcode) {
      case Opcode::Jz:
      case Opcode::Jnz:
      case Opcode::BitOr: return false;
      case Opcode::BitAnd:
      case Opcode::XorReg:
      case Opcode::IsEqual:
      case Opcode::NotEqual:
      case Opcode::Greater:
      case Opcode::LessThan:
      case Opcode::Gte:
      case Opcode::Lte: return origin_of(other) == nullptr && !is_zero_literal(*other);
      default: return true;
    }
  }

  Context& context_;
  const FileUses& file_;
  std::unordered_map<const Value*, const Value*> origins_;
  std::unordered_map<const Symbol*, const Value*> holders_;
  std::unordered_set<const Value*> reported_;
  bool has_grown_ = false;
};

}  // namespace

void check_truth_values(Context& context, const FileUses& uses) {
  // Each round follows the values through one more variable. The bound keeps the time linear.
  constexpr int kMostRounds = 6;
  TruthTracker tracker(context, uses);
  for (int round = 0; round < kMostRounds && (round == 0 || tracker.has_grown()); ++round) {
    for (const std::vector<ValueUse>& list : uses.lists()) tracker.follow(list);
  }
  for (const std::vector<ValueUse>& list : uses.lists()) {
    for (const ValueUse& use : list) tracker.report(use);
  }
}

}  // namespace ccs::compiler
