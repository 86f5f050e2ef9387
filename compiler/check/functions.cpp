#include "compiler/check/functions.h"

#include <algorithm>

#include "compiler/check/missing_names.h"
#include "compiler/check/parameters.h"
#include "compiler/check/portability.h"
#include "compiler/check/scope.h"
#include "compiler/check/type_names.h"
#include "support/wording.h"

namespace ccs::compiler {
namespace {

using State = Function::State;

// Link names that start with this are the compiler's own.
constexpr std::string_view kReservedPrefix = "__Builtin_";

bool differ(const Type& a, const Type& b) {
  return !a.is_error() && !b.is_error() && !same_type(a, b);
}

// How the later declaration disagrees with the earlier one; empty if it does not.
std::string find_conflict(const Function& earlier, const Function& later) {
  for (const Qualifier qualifier : {Qualifier::Static, Qualifier::Protected}) {
    if (earlier.has(qualifier) != later.has(qualifier)) {
      return fmt::format("is {}'{}' here", later.has(qualifier) ? "" : "not ", spelling(qualifier));
    }
  }
  if (differ(*earlier.type, *later.type)) {
    return fmt::format("returns '{}' here, not '{}'", *later.type, *earlier.type);
  }
  if (earlier.parameters.size() != later.parameters.size()) {
    return fmt::format("has {} here, not {}", count_of(later.parameters.size(), "parameter"),
                       earlier.parameters.size());
  }
  if (earlier.is_variadic != later.is_variadic) {
    return later.is_variadic ? "ends in '...' here" : "does not end in '...' here";
  }
  for (std::size_t i = 0; i < later.parameters.size(); ++i) {
    const Type& before = *earlier.parameters[i].type;
    const Type& now = *later.parameters[i].type;
    if (differ(before, now))
      return fmt::format("takes '{}' as parameter {} here, not '{}'", now, i + 1, before);
  }
  return {};
}

// Adds what the earlier declaration knew about names and defaults. A definition may leave out all
// the defaults; otherwise they must agree.
void merge_parameters(Context& context, const Function& earlier, Function& later) {
  const bool inherits_defaults = later.state == State::Defined &&
                                 std::ranges::none_of(later.parameters, &Parameter::has_default);
  const std::span<Parameter> merged =
      context.unit.arena.make_array<Parameter>(later.parameters.size());
  later.renamed = earlier.renamed;
  for (std::size_t i = 0; i < merged.size(); ++i) {
    const Parameter& before = earlier.parameters[i];
    Parameter& now = merged[i] = later.parameters[i];
    if (now.name.empty()) now.name = before.name;
    if (!before.name.empty() && before.name != now.name) later.renamed = &before;
    if (inherits_defaults) {
      now.has_default = before.has_default;
      now.default_bits = before.default_bits;
    } else if (context.has(Feature::DefaultsOnDefinitions) &&
               (now.has_default != before.has_default || now.default_bits != before.default_bits)) {
      context
          .report(Problem::ConflictingDeclaration, now.location.range,
                  "this parameter's default differs from the earlier declaration's")
          .note(before.location, "the earlier declaration is here");
    }
  }
  later.parameters = merged;
}

bool is_import(const Symbol* symbol) {
  const Function* function = symbol != nullptr ? symbol->as<Function>() : nullptr;
  return function != nullptr && function->state == State::Imported;
}

bool may_repeat(const Context& context, const Function& earlier, const Function& later) {
  if (earlier.state == State::Defined && later.state == State::Defined) return false;
  return context.has(Feature::RepeatedImports) ||
         (earlier.state == State::Imported && !later.has(Qualifier::Import));
}

// Says whether the later declaration is to replace the earlier one.
bool merge(Context& context, const Symbol& earlier_symbol, Function& later,
           const syntax::Name& name) {
  const auto* earlier = earlier_symbol.as<Function>();
  if (earlier == nullptr || !may_repeat(context, *earlier, later)) {
    report_redefinition(context, name, earlier_symbol);
    return false;
  }
  if (const std::string conflict = find_conflict(*earlier, later); !conflict.empty()) {
    context.report(Problem::ConflictingDeclaration, name.range, "'{}' {}", later, conflict)
        .note(
            earlier->location, "{}",
            earlier->is_implied ? "this attribute declares it" : "the earlier declaration is here");
    return false;
  }
  if (context.checks_portability) check_portability(context, *earlier, later);
  merge_parameters(context, *earlier, later);
  later.id = earlier->id;
  later.state = std::max(later.state, earlier->state);
  later.first_declared = earlier->first_declared;
  return true;
}

void check_form(Context& context, const syntax::Declaration& declaration,
                const syntax::Declarator& declarator, bool in_struct) {
  const Range range = declarator.name.range;
  const bool imports = declaration.qualifiers.has(kAnyImport);
  const auto refuse = [&](std::string_view message) {
    context.report(Problem::InvalidDeclaration, range, "{}", message);
  };
  if (!declarator.dimensions.empty()) {
    refuse("the brackets of a function's result go before its name");
  } else if (declarator.name.text().starts_with(kReservedPrefix)) {
    refuse("names that start with '__Builtin_' are reserved");
  } else if (in_struct && (declaration.body != nullptr || declarator.owner)) {
    refuse("a method is declared inside its struct, and defined outside it as 'Struct::Method'");
  } else if (declaration.body != nullptr) {
    if (imports) refuse("an imported function cannot have a body");
  } else if (declaration.no_loop_check) {
    refuse("'noloopcheck' goes on a function's definition");
  } else if (!imports) {
    context.require(Feature::Prototypes, range);
  }
}

void check_constructor(Context& context, const Function& function, bool is_extender) {
  if (!is_constructor(context, function)) return;
  std::string_view rule;
  if (is_extender) {
    rule = "be an extender";
  } else if (!function.owner->is_managed()) {
    rule = "belong to a struct that is not managed";
  } else if (function.has(Qualifier::Static | Qualifier::Protected)) {
    rule = "be static or protected";
  } else if (!function.type->is(TypeKind::Void)) {
    rule = "return a value";
  } else {
    return;
  }
  context.report(Problem::InvalidConstructor, function.location.range, "a constructor cannot {}",
                 rule);
}

// Sets the owner of a function that is declared outside any struct. False after an error.
bool find_owner(Context& context, const syntax::Declarator& declarator, Function& function) {
  const syntax::Parameter* extender = extender_parameter(declarator);
  if (extender != nullptr) {
    function.owner = extended_struct(context, *extender);
    function.is_extender = true;
    declarator.name.identifier->import_is_loose |=
        function.state == State::Defined && context.has(Feature::ForgottenImports);
    if (declarator.owner) {
      context.report(Problem::InvalidDeclaration, declarator.owner.range,
                     "an extender is named without its struct and '::'");
    } else if (extender->kind == syntax::Parameter::Kind::Normal) {
      function.qualifiers = function.qualifiers | Qualifier::Static;
    } else if (function.has(Qualifier::Static)) {
      context.report(Problem::InvalidQualifier, extender->range,
                     "a static extender is written '(static {})'", extender->type.name.text());
    }
    return function.owner != nullptr;
  }
  if (!declarator.owner) return true;
  function.owner = resolve_struct(context, declarator.owner);
  if (function.owner == nullptr) return false;
  if (find_own_member(context, *function.owner, function.name) != nullptr) return true;
  report_unknown_member(context, *function.owner, declarator.name);
  return false;
}

const Function* find_own_method(const Context& context, const Type& owner, std::string_view name) {
  const Symbol* member = find_own_member(context, owner, name);
  return member != nullptr ? member->as<Function>() : nullptr;
}

const Function& enter_variant(Context& context, Function method, const Function& earlier) {
  method.id = context.new_symbol_id();
  method.earlier_variant = &earlier;
  const Function* entered = context.make(method);
  set_member(context, entered);
  return *entered;
}

}  // namespace

const Type* result_type(Context& context, const Type* declared, const syntax::TypeName& written) {
  const Type* type = dynamic_array_of(context, declared, written.range, written.dynamic_dimensions);
  if (!type->is(TypeKind::Struct)) return type;
  context
      .report(Problem::InvalidType, written.range, "'{}' is not managed, so it cannot be returned",
              *type)
      .note(type->location, "it is declared here");
  return &kErrorType;
}

void note_use(Context& context, const Function& function, Range range) {
  if (function.state == State::Prototype) {
    context.unit.promised_functions.push_back({&function, context.at(range)});
  }
}

bool is_constructor(const Context& context, const Function& function) {
  return context.has(Feature::Constructors) && function.owner != nullptr &&
         function.name == function.owner->name;
}

const syntax::Parameter* extender_parameter(const syntax::Declarator& declarator) {
  const syntax::Parameter* first = declarator.parameters.first;
  const bool extends = first != nullptr && (first->kind == syntax::Parameter::Kind::This ||
                                            first->qualifiers.set == Qualifier::Static);
  return extends ? first : nullptr;
}

const syntax::Parameter* first_plain_parameter(const syntax::Declarator& declarator) {
  const syntax::Parameter* extender = extender_parameter(declarator);
  return extender != nullptr ? extender->next : declarator.parameters.first;
}

const Type* extended_struct(Context& context, const syntax::Parameter& extender) {
  if (extender.kind == syntax::Parameter::Kind::This) {
    if (!extender.type.has_star) context.require(Feature::ImplicitPointers, extender.range);
  } else if (extender.type.has_star || extender.name || !extender.dimensions.empty() ||
             extender.default_value != nullptr) {
    context.report(Problem::InvalidParameter, extender.range, "write only 'static {}' here",
                   extender.type.name.text());
  }
  // To be extended, a struct need never be defined.
  const Symbol* named = extender.type.name.identifier->global;
  if (named != nullptr && named->kind == SymbolKind::Type && !named->type->complete) {
    context.note(extender.type.name, named);
    return named->type;
  }
  return resolve_struct(context, extender.type.name);
}

const Function& enter_function(Context& context, Function function, const syntax::Name& name) {
  const Symbol* earlier = function.owner != nullptr
                              ? find_own_member(context, *function.owner, function.name)
                              : name.identifier->global;
  if (function.owner == nullptr && name.identifier->import_is_loose && is_import(earlier) &&
      !find_conflict(*earlier->as<Function>(), function).empty()) {
    earlier = nullptr;
  }
  if (earlier == nullptr) function.id = context.new_symbol_id();
  const bool takes_name = earlier == nullptr || merge(context, *earlier, function, name);
  const Function* entered = context.make(function);
  if (takes_name && function.owner != nullptr) set_member(context, entered);
  if (takes_name && function.owner == nullptr) {
    (is_offer(context, function) ? name.identifier->fallback : name.identifier->global) = entered;
  }
  return *entered;
}

namespace {

const Function& make_function(Context& context, const Type* result,
                              const syntax::Declaration& declaration,
                              const syntax::Declarator& declarator, const Type* enclosing) {
  const syntax::Name& name = declarator.name;
  check_form(context, declaration, declarator, enclosing != nullptr);
  Function function{{SymbolKind::Function, name.text(),
                     result_type(context, result, declaration.type), declaration.qualifiers.set,
                     context.at(name.range), enclosing}};
  function.state = declaration.body != nullptr ? State::Defined
                   : function.has(kAnyImport) || !context.has(Feature::Prototypes)
                       ? State::Imported
                       : State::Prototype;
  function.is_untyped = context.excerpt(declaration.type.name.range) == "function";
  const bool has_place = enclosing != nullptr || find_owner(context, declarator, function);
  check_parameters(
      context,
      enclosing != nullptr ? declarator.parameters.first : first_plain_parameter(declarator),
      function);
  if (!has_place) {
    name.identifier->maybe_undeclared = true;
    if (function.owner == nullptr) function.owner = &kErrorType;
    return *context.make(function);
  }

  const Qualifier allowed = kAnyImport | Qualifier::Const | Qualifier::Temporary;
  if (function.owner == nullptr) {
    const Qualifier ignored =
        (context.has(Feature::StaticFunctions) ? Qualifier::Static : Qualifier::None) |
        (context.has(Feature::ProtectedFunctions) ? Qualifier::Protected : Qualifier::None);
    check_qualifiers(context, declaration.qualifiers, allowed | ignored,
                     "a function that is not a method");
    return enter_function(context, function, name);
  }
  check_qualifiers(context, declaration.qualifiers,
                   allowed | Qualifier::Static | Qualifier::Protected | Qualifier::Mutating,
                   "a method");
  check_constructor(context, function, enclosing == nullptr && !declarator.owner);
  if (enclosing != nullptr) {
    // Scripts for AGS 3 declare the accessors of their attributes themselves.
    const Function* earlier = find_own_method(context, *enclosing, function.name);
    if (earlier != nullptr && is_offer(context, *earlier) && is_offer(context, function)) {
      return enter_variant(context, function, *earlier);
    }
    const bool is_accessor = earlier != nullptr && earlier->is_implied;
    if (is_accessor) context.warn(Unportable::RedeclaredAccessor, name.range, name.text());
    if (!is_accessor && !check_new_member(context, *enclosing, name))
      return *context.make(function);
  }
  return enter_function(context, function, name);
}

}  // namespace

const Function& declare_function(Context& context, const Type* result,
                                 const syntax::Declaration& declaration,
                                 const syntax::Declarator& declarator, const Type* enclosing) {
  const Function& function = make_function(context, result, declaration, declarator, enclosing);
  const bool defines = declaration.body != nullptr;
  context.note_declared(function, defines);
  context.note_parameters(
      function,
      enclosing != nullptr ? declarator.parameters.first : first_plain_parameter(declarator),
      defines);
  return function;
}

}  // namespace ccs::compiler
