#include "compiler/check/attributes.h"

#include "compiler/check/functions.h"
#include "compiler/check/scope.h"
#include "compiler/check/type_names.h"

namespace ccs::compiler {
namespace {

enum class Accessor : std::uint8_t { Get, Set };

// get_A, set_A, geti_A or seti_A.
const Function* declare_accessor(Context& context, const Attribute& attribute, Accessor kind) {
  const bool sets = kind == Accessor::Set;
  const syntax::Name name{
      &context.unit.names.intern(fmt::format("{}{}_{}", sets ? "set" : "get",
                                             attribute.is_indexed ? "i" : "", attribute.name)),
      attribute.location.range};

  const std::span<Parameter> parameters =
      context.unit.arena.make_array<Parameter>((attribute.is_indexed ? 1U : 0U) + (sets ? 1U : 0U));
  if (attribute.is_indexed) parameters.front() = {{}, &kIntType, attribute.location};
  if (sets) parameters.back() = {{}, attribute.type, attribute.location};

  const Qualifier inherited =
      Qualifier::Static | (sets ? Qualifier::Mutating : Qualifier::Temporary);
  Function function{{SymbolKind::Function, name.text(), sets ? &kVoidType : attribute.type,
                     attribute.qualifiers & inherited, attribute.location, attribute.owner}};
  function.parameters = parameters;
  function.is_implied = true;
  if (context.has(Feature::AccessorsAreMethods)) return &enter_function(context, function, name);
  // In AGS 3 only the linker connects an attribute to the functions behind it.
  function.id = context.new_symbol_id();
  function.has_bare_link_name = true;
  return context.make(function);
}

// Sets the owner of an extender attribute, or leaves it null after an error.
void find_extended(Context& context, const syntax::Declarator& declarator, Attribute& attribute) {
  const syntax::Parameter* extender = extender_parameter(declarator);
  if (extender == nullptr || extender->next != nullptr) {
    context.report(
        Problem::InvalidDeclaration, declarator.name.range,
        "outside a struct, an attribute is written '{0}(this Struct*)' or '{0}(static Struct)'",
        attribute.name);
    return;
  }
  context.require(Feature::ExtenderAttributes, declarator.name.range);
  attribute.owner = extended_struct(context, *extender);
  if (extender->kind == syntax::Parameter::Kind::Normal) {
    attribute.qualifiers = attribute.qualifiers | Qualifier::Static;
  } else if (attribute.owner != nullptr && !attribute.owner->is_managed()) {
    context.report(Problem::InvalidType, extender->range,
                   "'{}' is not managed, so it can only be extended with static attributes",
                   *attribute.owner);
  }
}

void declare_attribute(Context& context, const Type* type, Qualifier qualifiers,
                       const syntax::Declarator& declarator, const Type* enclosing) {
  const syntax::Name& name = declarator.name;
  Attribute attribute{
      {SymbolKind::Attribute, name.text(), type, qualifiers, context.at(name.range), enclosing}};
  attribute.is_indexed = !declarator.dimensions.empty();
  if (declarator.dimensions.size > 1 ||
      (attribute.is_indexed && declarator.dimensions.first->size != nullptr) ||
      declarator.initializer != nullptr || declarator.owner ||
      (enclosing != nullptr && declarator.has_parameters)) {
    context.report(Problem::InvalidDeclaration, name.range,
                   "an attribute is written '{0}', or '{0}[]' if it is indexed", attribute.name);
  }
  if (enclosing == nullptr) find_extended(context, declarator, attribute);
  if (attribute.owner == nullptr) {
    name.identifier->maybe_undeclared = true;
  } else if (check_new_member(context, *attribute.owner, name)) {
    attribute.getter = declare_accessor(context, attribute, Accessor::Get);
    if (!attribute.has(Qualifier::Readonly))
      attribute.setter = declare_accessor(context, attribute, Accessor::Set);
    set_member(context, context.make(attribute));
  }
}

}  // namespace

void declare_attributes(Context& context, const syntax::Declaration& declaration,
                        const Type* enclosing) {
  Qualifier allowed = Qualifier::Attribute | kAnyImport | Qualifier::Readonly | Qualifier::Const |
                      Qualifier::Temporary | Qualifier::Mutating;
  if (enclosing != nullptr) allowed = allowed | Qualifier::Static;
  if (context.has(Feature::ProtectedAttributes)) {
    allowed = allowed | Qualifier::Protected | Qualifier::WriteProtected;
  }
  check_qualifiers(context, declaration.qualifiers, allowed,
                   enclosing != nullptr ? "an attribute" : "an extender attribute");
  if (enclosing != nullptr && !declaration.qualifiers.has(kAnyImport)) {
    context.require(Feature::Prototypes, declaration.qualifiers.range);
  }

  const Type* type = resolve_type(context, declaration.type, declaration.qualifiers);
  if (type->is(TypeKind::Struct) || declaration.type.dynamic_dimensions > 0) {
    context.report(Problem::InvalidType, declaration.type.range,
                   "an attribute must be a number, text or a pointer");
    type = &kErrorType;
  }
  if (declaration.body != nullptr || declaration.no_loop_check) {
    context.report(Problem::InvalidDeclaration, declaration.declarators.first->name.range,
                   "an attribute has no code of its own; define its accessors instead");
  }
  for (const syntax::Declarator& declarator : declaration.declarators) {
    declare_attribute(context, type, declaration.qualifiers.set, declarator, enclosing);
  }
}

}  // namespace ccs::compiler
