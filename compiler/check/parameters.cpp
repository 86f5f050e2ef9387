#include "compiler/check/parameters.h"

#include <algorithm>

#include "compiler/base/limits.h"
#include "compiler/check/constants.h"
#include "compiler/check/conversions.h"
#include "compiler/check/enum_uses.h"
#include "compiler/check/portability.h"
#include "compiler/check/type_names.h"

namespace ccs::compiler {
namespace {

using Kind = syntax::Parameter::Kind;

bool is_void(const syntax::Parameter& written) {
  return written.kind == Kind::Normal && written.type.name.text() == kVoidType.name &&
         written.qualifiers.set == Qualifier::None && !written.type.has_star && !written.name &&
         written.dimensions.empty() && written.default_value == nullptr && written.next == nullptr;
}

bool lacks_star(const syntax::TypeName& type) {
  const Symbol* named = type.name.identifier->global;
  return !type.has_star && named != nullptr && named->type->is_managed() &&
         !has_any(named->type->qualifiers, Qualifier::Autoptr);
}

const Type* parameter_type(Context& context, const syntax::Parameter& written, bool has_body) {
  // AGS 3 does not look closely at the parameters of an import.
  const bool loose = !has_body && context.has(Feature::LooseParameters);
  syntax::TypeName name = written.type;
  if (loose && lacks_star(name)) name.has_star = true;

  const Type* type =
      with_dimensions(context, resolve_type(context, name, written.qualifiers), written.dimensions);
  if (type->is(TypeKind::Void)) {
    context.report(Problem::InvalidParameter, written.range, "a parameter cannot be 'void'");
  } else if (type->is(TypeKind::Array)) {
    context.report(Problem::InvalidParameter, written.range, "a fixed array cannot be a parameter")
        .hint("a dynamic array can, as '{} {}[]'", *type->element,
              written.name ? written.name.text() : "name");
  } else if (type->is(TypeKind::Struct) && !loose) {
    context
        .report(Problem::InvalidParameter, written.range,
                "'{}' is not managed, so it cannot be a parameter", *type)
        .note(type->location, "it is declared here");
  } else {
    return type;
  }
  return &kErrorType;
}

std::int32_t default_bits(Context& context, const syntax::Expression& expression,
                          const Type& type) {
  if (expression.as<syntax::Text>() != nullptr) {
    context.report(Problem::InvalidDefault, expression.range, "text cannot be a default value")
        .hint("make the default {}, and test for null",
              context.has(Feature::NullDefaults) ? "null" : "0");
    return 0;
  }
  const checked::Value* value = check_constant(context, expression);
  const std::int32_t bits = value->as<checked::Literal>()->bits;
  if (value->type->is(TypeKind::Null)) context.require(Feature::NullDefaults, expression.range);
  // 0 will do for any type.
  const bool is_zero =
      bits == 0 && (value->type->is(TypeKind::Integer) || context.has(Feature::LooseParameters));
  if (!is_zero && !converts(context, *value->type, type)) {
    context.report(Problem::InvalidDefault, expression.range,
                   "the default of a '{}' cannot be a '{}'", type, *value->type);
  }
  note_conversion(context, *value, type);
  return bits;
}

Parameter check_parameter(Context& context, const syntax::Parameter& written, bool has_body) {
  const Qualifier allowed = Qualifier::Const | Qualifier::Format;
  check_qualifiers(context, written.qualifiers,
                   context.has(Feature::LooseConst) ? allowed : allowed | Qualifier::Readonly,
                   "a parameter");
  Parameter parameter{.name = written.name ? written.name.text() : std::string_view(),
                      .type = parameter_type(context, written, has_body),
                      .location = context.at(written.range),
                      .is_format = written.qualifiers.has(Qualifier::Format),
                      .is_const = written.qualifiers.has(Qualifier::Const),
                      .lacks_star = lacks_star(written.type)};
  if (has_body && !written.name && !parameter.type->is_error() &&
      !context.has(Feature::UnnamedParameters)) {
    context.report(Problem::InvalidParameter, written.range,
                   "in a definition, a parameter needs a name");
  }
  if (written.default_value != nullptr) {
    if (has_body) context.require(Feature::DefaultsOnDefinitions, written.default_value->range);
    parameter.has_default = true;
    if (context.checks_portability) {
      parameter.default_spelling = spelling_of_default(context, *written.default_value);
    }
    parameter.default_bits = default_bits(context, *written.default_value, *parameter.type);
  }
  return parameter;
}

void check_list(Context& context, const Function& function) {
  const auto refuse = [&](const Parameter& parameter, std::string_view message) {
    context.report(Problem::InvalidParameter, parameter.location.range, "{}", message);
  };
  const bool loose = context.has(Feature::LooseParameters);
  const std::size_t most = loose ? kMaxParameters : kMaxAgs4Parameters;
  if (function.parameters.size() > most) {
    refuse(function.parameters[most],
           fmt::format("a function can have at most {} parameters", most));
  }
  bool after_default = false;
  bool after_format = false;
  for (const Parameter& parameter : function.parameters) {
    if (after_default && !parameter.has_default && !loose &&
        function.state != Function::State::Defined) {
      refuse(parameter, "a parameter after one with a default needs a default too");
    }
    after_default = parameter.has_default;
    if (parameter.is_format && (std::exchange(after_format, true) || !function.is_variadic ||
                                !(parameter.type->is_text() || parameter.type->is_error()))) {
      refuse(parameter, "'__format' is for one text parameter of a function that ends in '...'");
    }
  }
}

}  // namespace

void check_parameters(Context& context, const syntax::Parameter* first, Function& function) {
  if (first != nullptr && is_void(*first)) {
    context.require(Feature::VoidParameters, first->range);
    return;
  }
  std::size_t count = 0;
  const syntax::Parameter* rest = first;
  for (; rest != nullptr && rest->kind == Kind::Normal; rest = rest->next) ++count;
  if (rest != nullptr) {
    function.is_variadic = true;
    if (rest->kind == Kind::This || rest->next != nullptr) {
      context.report(Problem::InvalidParameter, rest->range, "{}",
                     rest->kind == Kind::This
                         ? "'this' must be the first parameter, outside a struct"
                         : "'...' must be the last parameter");
    }
  }

  const std::span<Parameter> parameters = context.unit.arena.make_array<Parameter>(count);
  for (Parameter& parameter : parameters) {
    parameter = check_parameter(context, *first, function.state == Function::State::Defined);
    first = first->next;
  }
  function.parameters = parameters;
  check_list(context, function);
  // Every call walks the list, so one that is too long is not kept whole.
  function.parameters = parameters.first(std::min(count, kMaxParameters + 1));
}

}  // namespace ccs::compiler
