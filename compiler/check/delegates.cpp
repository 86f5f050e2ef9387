#include "compiler/check/delegates.h"

#include "compiler/check/functions.h"
#include "compiler/check/members.h"
#include "compiler/check/parameters.h"
#include "compiler/check/scope.h"
#include "compiler/check/type_names.h"
#include "support/wording.h"

namespace ccs::compiler {
namespace {

using checked::Value;

constexpr Type kDelegateOwner{.kind = TypeKind::Struct, .name = "__Builtin_Delegate"};

Type& make_delegate_type(Context& context, std::string_view name, const Function& signature) {
  return context.make_struct(
      {.kind = TypeKind::Struct,
       .name = name,
       .qualifiers = Qualifier::Autoptr | Qualifier::Builtin | Qualifier::Managed,
       .location = signature.location,
       .signature = &signature});
}

// "void OnHit(Event*, int)".
std::string spell(const Function& function, std::string_view name) {
  std::string parameters;
  for (const Parameter& parameter : function.parameters) {
    parameters += (parameters.empty() ? "" : ", ") + to_string(*parameter.type);
  }
  return fmt::format("{} {}({})", *function.type, name, parameters);
}

// Nothing converts a value on its way through a delegate, so it must be good as it is.
bool passes_as(const Context& context, const Type& from, const Type& to) {
  if (from.is_error() || to.is_error() || same_type(from, to)) return true;
  if (from.is(TypeKind::Pointer) && to.is(TypeKind::Pointer)) {
    return derives_from(context.definition_of(*from.element), *to.element);
  }
  return from.is_string_object() && to.is(TypeKind::ConstString);
}

// Empty if a delegate can hold it.
std::string obstacle_to_holding(const Context& context, const checked::FunctionReference& node) {
  const Function& function = *node.function;
  if (function.is_variadic) return "it ends in '...'";
  if (is_constructor(context, function)) return "it is a constructor";
  if (function.takes_object() && !node.object->type->is_handle() &&
      !node.object->type->is_managed()) {
    return fmt::format("'{}' is not a managed struct", *node.object->type);
  }
  return {};
}

void check_form(Context& context, const syntax::Declaration& declaration,
                const Function& signature) {
  const syntax::Declarator& declarator = *declaration.declarators.first;
  check_qualifiers(context, declaration.qualifiers, Qualifier::Const, "a delegate");
  if (declaration.no_loop_check) {
    context.report(Problem::InvalidDeclaration, declarator.name.range,
                   "'noloopcheck' is only for functions");
  }
  const syntax::Parameter* extender = extender_parameter(declarator);
  if (extender != nullptr || signature.is_variadic) {
    context.report(Problem::InvalidParameter,
                   (extender != nullptr ? extender : declarator.parameters.last)->range,
                   "a delegate can only have plain parameters");
  }
}

}  // namespace

void declare_delegate_functions(Unit& first_unit) {
  const auto declare = [&](std::string_view name, Qualifier qualifiers) {
    Function function{{SymbolKind::Function, name, &kIntType, qualifiers, {}, &kDelegateOwner}};
    function.id = SymbolId{first_unit.totals.symbol_count++};
    function.has_bare_link_name = true;
    return first_unit.arena.make(function);
  };
  first_unit.totals.delegates = {.make = declare("Make", Qualifier::Static),
                                 .call = declare("Call", Qualifier::None),
                                 .call_for_object = declare("CallForObject", Qualifier::None),
                                 .equal = declare("Equal", Qualifier::Static)};
}

void declare_delegate(Context& context, const syntax::Declaration& declaration) {
  const syntax::Declarator& declarator = *declaration.declarators.first;
  const syntax::Name& name = declarator.name;
  Function& signature = *context.make(Function{
      {SymbolKind::Function, name.text(), &kErrorType, Qualifier::None, context.at(name.range)}});

  // The name comes first, so that a state can return the next: `delegate State State();`.
  Type& type = make_delegate_type(context, name.text(), signature);
  type.id = context.new_type_id();
  context.unit.types.push_back(&type);
  declare_global(context, name, context.type_symbol(&type));

  signature.type = result_type(
      context, resolve_type(context, declaration.type, declaration.qualifiers), declaration.type);
  check_parameters(context, first_plain_parameter(declarator), signature);
  context.note_parameters(signature, first_plain_parameter(declarator), true);
  check_form(context, declaration, signature);
}

const Value* refer_to_function(Context& context, const Function& function, const Value* object,
                               Range range) {
  const Type& type =
      make_delegate_type(context, context.unit.arena.copy(spell(function, "")), function);
  return context.value(checked::FunctionReference{&function, object}, type.pointer, range);
}

const Value* use_function(Context& context, const Value* value, bool wants_delegate) {
  const auto* reference = value->as<checked::FunctionReference>();
  if (reference == nullptr) return value;
  const Function& function = *reference->function;
  if (!wants_delegate) return value_of(context, {&function}, value->range);

  if (const std::string obstacle = obstacle_to_holding(context, *reference); !obstacle.empty()) {
    context
        .report(Problem::InvalidDelegate, value->range, "a delegate cannot hold '{}', as {}",
                function, obstacle)
        .note(function.location, "it is declared here");
    return context.error(value->range);
  }
  note_use(context, function, value->range);
  return value;
}

std::string find_mismatch(const Context& context, const Type& from, const Type& to) {
  const Function& held = *from.element->signature;
  const Function& wanted = *to.element->signature;
  if (held.parameters.size() != wanted.parameters.size()) {
    return fmt::format("it has {}, not {}", count_of(held.parameters.size(), "parameter"),
                       wanted.parameters.size());
  }
  for (std::size_t i = 0; i < held.parameters.size(); ++i) {
    const Type& given = *wanted.parameters[i].type;
    const Type& taken = *held.parameters[i].type;
    if (!passes_as(context, given, taken)) {
      return fmt::format("it takes '{}' as parameter {}, not '{}'", taken, i + 1, given);
    }
  }
  if (passes_as(context, *held.type, *wanted.type) ||
      (held.is_untyped && wanted.type->is(TypeKind::Void))) {
    return {};
  }
  return fmt::format("it returns '{}', not '{}'", *held.type, *wanted.type);
}

const Value* report_mismatch(Context& context, const Value& value, const Type& to) {
  const Function& held = *value.type->element->signature;
  const Function& wanted = *to.element->signature;
  context
      .report(Problem::TypeMismatch, value.range, "'{}' does not fit '{}': {}", held, to,
              find_mismatch(context, *value.type, to))
      .note(held.location, "it is declared here")
      .hint("'{}' needs '{}'", to, spell(wanted, is_function(value) ? full_name(held, "::") : ""));
  return context.error(value.range);
}

const Value* compare_delegates(Context& context, const Value* left, const Value* right,
                               Range range) {
  // Arguments are evaluated from last to first.
  const std::span<const Value*> arguments = context.unit.arena.make_array<const Value*>(2);
  arguments[0] = right;
  arguments[1] = left;
  return context.value(checked::Call{context.unit.totals.delegates.equal, nullptr, arguments},
                       &kIntType, range);
}

}  // namespace ccs::compiler
