// What AGS refuses in a function because of its types or its size, or fails on when it runs.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/check/conversions.h"
#include "compiler/check/portability.h"
#include "compiler/check/scope.h"
#include "compiler/check/uses.h"

namespace ccs::compiler {
namespace {

constexpr std::size_t kMostAgs3Levels = 75;
// The stack of AGS's VM is full when it has this many bytes, or values.
constexpr std::uint64_t kAgsStackBytes = 4096;
constexpr std::uint64_t kAgsStackValues = 256;

bool gives_truth(Opcode opcode) {
  return compares(opcode) || opcode == Opcode::Jz || opcode == Opcode::Jnz;
}

// In AGS 3 an operator gives the type of its last operand, unless it compares.
const checked::Value& last_operand(const checked::Value& value) {
  if (const auto* unary = value.as<checked::Unary>()) {
    return unary->opcode != Opcode::CreateString ? last_operand(*unary->operand) : value;
  }
  const auto* binary = value.as<checked::Binary>();
  return binary != nullptr && !gives_truth(binary->opcode) ? last_operand(*binary->right) : value;
}

// What stands before the value's last '.' or '['. Null if there is neither.
const checked::Value* base_of(const checked::Value& value) {
  if (const auto* field = value.as<checked::FieldPlace>()) return field->object;
  if (const auto* element = value.as<checked::ElementPlace>()) return element->array;
  if (const auto* access = value.as<checked::AttributeAccess>()) return access->object;
  const auto* call = value.as<checked::Call>();
  return call != nullptr ? call->object : nullptr;
}

class BodyPortability {
 public:
  using Role = ValueUse::Role;
  using Value = checked::Value;

  BodyPortability(Context& context, const checked::FunctionBody& body)
      : context_(context), body_(body) {}

  void run() {
    const std::uint64_t words = body_.parameters.size() + 1;  // With the return address.
    check_block(body_.block, 1, {words * kWordSize, words});
    for (const ValueUse& use : list_uses(body_)) {
      if (use.role == Role::Case) check_case(*use.whole, *use.value);
      if (use.role == Role::Result) check_result(use);
      if (is_ags3_) {
        check_ags3_names(use);
        check_ags3_operands(*use.value);
        check_ags3_type(use);
      } else {
        check_in_ags4(use);
      }
    }
  }

 private:
  struct Stack {
    std::uint64_t bytes;
    std::uint64_t values;

    bool is_full() const { return bytes >= kAgsStackBytes || values >= kAgsStackValues; }
  };

  void check_block(const checked::Block& block, std::size_t level, Stack stack) {
    for (const checked::Statement& statement : block.statements) {
      if (const auto* declare = std::get_if<checked::Declare>(&statement.form)) {
        add_variable(*declare->variable, stack);
      }
      const auto* choice = std::get_if<checked::If>(&statement.form);
      const checked::Branch* branch = choice != nullptr ? choice->branches.first : nullptr;
      std::size_t inner = level + (choice != nullptr ? 0 : 1);
      for_each_block(statement, [&](const checked::Block& part) {
        const Range range = branch != nullptr ? branch->range : statement.range;
        if (branch != nullptr && std::exchange(branch, branch->next)->condition != nullptr) ++inner;
        if (inner > kMostAgs3Levels && !std::exchange(is_too_deep_, true))
          context_.warn(Unportable::DeepNesting, {range.begin, range.begin + 1});
        check_block(part, inner, stack);
      });
    }
  }

  void add_variable(const LocalVariable& variable, Stack& stack) {
    check_defined(*variable.type, variable.location.range);
    const bool was_full = stack.is_full();
    stack.bytes += variable.type->size;
    ++stack.values;
    if (was_full || !stack.is_full()) return;
    context_.warn(Unportable::LargeLocals, variable.location.range,
                  stack.bytes >= kAgsStackBytes ? "4 KiB" : "256 values");
  }

  void check_defined(const Type& type, Range range) {
    const Type& named = context_.definition_of(innermost(type));
    if (!named.complete || !is_declared_by(context_, named.location, range))
      context_.warn(Unportable::ForwardType, range, named.name);
  }

  void refuse_operands(const Type& a, const Type& b, Range range) {
    context_.warn(Unportable::OperandTypes, range, fmt::format("'{}' and '{}'", a, b));
  }

  void check_case(const Value& subject, const Value& value) {
    const Type& a = *subject.type;
    const Type& b = *value.type;
    if (a.is_text() && b.is(TypeKind::Null) && (!is_ags3_ || a.is_string_object())) {
      context_.warn(Unportable::NullCase, value.range);
    } else if (is_ags3_ ? !compare_in_ags3(subject, value)
                        : a.is_handle() && b.is_handle() && !converts(context_, a, b) &&
                              !converts(context_, b, a)) {
      refuse_operands(a, b, value.range);
    }
  }

  // AGS trusts raw text only if its path starts at a global or a parameter, and AGS 3 only if it
  // has no call.
  void check_result(const ValueUse& use) {
    const Type& type = *use.value->type;
    if (!use.wanted->is_raw_text() || !(type.is_raw_text() || type.is(TypeKind::Array))) return;
    const Value* start = use.value;
    while (base_of(*start) != nullptr && (start->is_place() || !is_ags3_)) start = base_of(*start);
    const auto* local = start->as<checked::LocalPlace>();
    if (local != nullptr ? !is_parameter(*local->variable)
                         : start->as<checked::GlobalPlace>() == nullptr &&
                               start->as<checked::Text>() == nullptr) {
      context_.warn(Unportable::LocalText, use.value->range, use.wanted->name);
    }
  }

  bool is_parameter(const LocalVariable& variable) const {
    return variable.index < body_.parameters.size();
  }

  // ---- AGS 4

  void check_in_ags4(const ValueUse& use) {
    const Value& value = *use.value;
    const Type& type = *value.type;
    if (use.role == Role::Base) return;
    if (type.is(TypeKind::Array) && value.as<checked::ElementPlace>() != nullptr) {
      context_.warn(Unportable::PartialIndex, value.range);
    } else if (type.is(TypeKind::Array)
                   ? use.role != Role::Argument || context_.excerpt(value.range).starts_with('(')
                   : type.is(TypeKind::Struct) && !type.is_managed()) {
      context_.warn(Unportable::WholeBlock, value.range, to_string(type));
    } else if (use.role == Role::Stored && use.receiver != nullptr &&
               use.receiver->kind == SymbolKind::Attribute &&
               use.wanted->is(TypeKind::ConstString) && type.is(TypeKind::ConstString) &&
               value.as<checked::Unary>() == nullptr) {
      context_.warn(Unportable::ConstTextAttribute, value.range);
    }
  }

  // ---- AGS 3

  void check_ags3_names(const ValueUse& use) {
    const Value& value = *use.value;
    if (value.as<checked::NewArray>() != nullptr) check_defined(*value.type, value.range);
    if (use.parameter != nullptr && use.parameter->lacks_star)
      context_.warn(Unportable::MissingStar, value.range, use.receiver->name);
    const Symbol* symbol =
        value.as<checked::ElementPlace>() == nullptr ? symbol_of(value) : nullptr;
    if (symbol == nullptr) return;
    if (context_.forgotten_imports.contains(symbol)) {
      context_.warn(Unportable::ForgottenImport, value.range, symbol->name);
    } else if (const auto* attribute = symbol->as<Attribute>()) {
      const bool sets = use.role == Role::Target;
      if (!sets || use.whole->as<checked::Update>() != nullptr)
        check_accessor(attribute->getter, value.range);
      if (sets) check_accessor(attribute->setter, value.range);
    } else if (const auto* local = symbol->as<LocalVariable>();
               local != nullptr && is_parameter(*local) &&
               std::cmp_greater(local->index, first_unnamed_)) {
      context_.warn(Unportable::NameAfterUnnamed, value.range, local->name);
    }
  }

  // Defining an imported accessor also blanks the attribute's own import of it.
  void check_accessor(const Function* accessor, Range range) {
    if (accessor == nullptr) return;
    const Symbol* member = find_own_member(context_, *accessor->owner, accessor->name);
    const Function* method = member != nullptr ? member->as<Function>() : nullptr;
    if (method != nullptr && method->state == Function::State::Defined &&
        (method->first_declared.source != method->location.source ||
         method->first_declared.range.begin != method->location.range.begin)) {
      context_.warn(Unportable::OwnAccessor, range, method->name);
    }
  }

  // AGS 3 ignores `const` on a variable. Anywhere else it is part of the type.
  bool is_const(const Symbol* symbol) const {
    if (symbol == nullptr || symbol->type->is_raw_text() || symbol->kind == SymbolKind::Global)
      return false;
    const auto* local = symbol->as<LocalVariable>();
    return local != nullptr ? is_parameter(*local) && local->has(Qualifier::Readonly)
                            : symbol->has(Qualifier::Const);
  }
  bool is_const(const Value& value) const { return is_const(symbol_of(last_operand(value))); }

  // A char or short parameter is held as an int.
  const Type& declared_type(const Value& value) const {
    const auto* local = value.as<checked::LocalPlace>();
    return local != nullptr && is_parameter(*local->variable)
               ? *body_.function->parameters[local->variable->index].type
               : *value.type;
  }

  bool compare_in_ags3(const Value& left, const Value& right) const {
    const auto suits = [&](const Type& raw, const Value& other) {
      if (!raw.is_raw_text()) return !raw.is(TypeKind::Array) || raw.element != &kCharType;
      return other.type->is_raw_text() ||
             (raw.is(TypeKind::ConstString) && other.type->is_string_object() && !is_const(other));
    };
    return suits(*left.type, right) && suits(*right.type, left);
  }

  void check_ags3_operands(const Value& value) {
    if (const auto* unary = value.as<checked::Unary>()) {
      const Type& type = *unary->operand->type;
      if (type.is(TypeKind::DynamicArray) && type.element->is_handle())
        context_.warn(Unportable::TypeOfLastOperand, value.range, to_string(type));
    }
    const auto* binary = value.as<checked::Binary>();
    if (binary == nullptr) return;
    const Type& a = *last_operand(*binary->left).type;
    const Type& b = *last_operand(*binary->right).type;
    // The 0 that a minus subtracts from has the range of the whole.
    const bool negates = binary->left->range.end == value.range.end;
    if (binary->opcode >= Opcode::FMulReg && binary->opcode <= Opcode::FLte &&
        is_const(*binary->right) && (negates || is_const(*binary->left))) {
      context_.warn(Unportable::ConstFloats, value.range);
    }
    const bool mixes_array = a.is(TypeKind::DynamicArray) != b.is(TypeKind::DynamicArray) &&
                             !a.is(TypeKind::Null) && !b.is(TypeKind::Null);
    if (mixes_array || (a.is(TypeKind::Void) && b.is(TypeKind::Void)) ||
        !compare_in_ags3(*binary->left, *binary->right)) {
      refuse_operands(a, b, value.range);
    }
  }

  void check_ags3_type(const ValueUse& use) {
    const Value& value = *use.value;
    const auto* update = use.role == Role::Operand ? use.whole->as<checked::Update>() : nullptr;
    const Type* wanted = use.role == Role::Number ? &kIntType
                         : update != nullptr      ? update->target->type
                                                  : use.wanted;
    if (wanted == nullptr) return;
    const bool takes_const =
        use.parameter != nullptr
            ? use.parameter->is_const && !wanted->is_raw_text()
            : is_const(update != nullptr ? symbol_of(*update->target) : use.receiver);
    const Type& type = declared_type(last_operand(value));
    const auto* unary = value.as<checked::Unary>();
    const bool is_size = use.role == Role::Number && use.whole->as<checked::NewArray>() != nullptr;
    if (is_const(value) && !takes_const) {
      context_.warn(Unportable::ConstValue, value.range, to_string(*wanted));
    } else if (takes_const && use.role != Role::Stored && unary != nullptr &&
               unary->opcode == Opcode::CreateString) {
      context_.warn(Unportable::TextForConstString, value.range);
    } else if (is_size ? &type != &kIntType
                       : wanted->is(TypeKind::Integer) && !type.is(TypeKind::Integer)) {
      context_.warn(Unportable::TypeOfLastOperand, value.range, to_string(type));
    }
  }

  Context& context_;
  const checked::FunctionBody& body_;
  const bool is_ags3_ = context_.reporter.options().dialect == Dialect::Ags3;
  const std::ptrdiff_t first_unnamed_ =
      std::ranges::find(body_.parameters, std::string_view(), &Symbol::name) -
      body_.parameters.begin();
  bool is_too_deep_ = false;
};

}  // namespace

void check_portable_bodies(Context& context) {
  for (const checked::FunctionBody& body : context.unit.functions) {
    BodyPortability(context, body).run();
  }
}

}  // namespace ccs::compiler
