#include "compiler/check/locals.h"

#include "compiler/base/limits.h"
#include "compiler/check/constants.h"
#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/functions.h"
#include "compiler/check/scope.h"
#include "compiler/check/type_names.h"

namespace ccs::compiler {
namespace {

using checked::Value;

const LocalVariable* make_variable(Context& context, const syntax::Name& name, const Type* type,
                                   Qualifier qualifiers) {
  return context.make(
      LocalVariable{{SymbolKind::Local, name.text(), type, qualifiers, context.at(name.range)},
                    context.function->variable_count++});
}

void reserve_frame(Context& context, const LocalVariable& variable) {
  std::uint64_t& size = context.function->frame_size;
  const bool fitted = size <= kMaxDataSize;
  size += round_to_words(variable.type->size);
  if (fitted && size > kMaxDataSize) {
    context.report(Problem::DataTooLarge, variable.location.range,
                   "the local variables take more than {} MiB", kMaxDataSize / kMebibyte);
  }
}

const Value* check_initial_value(Context& context, const LocalVariable& variable,
                                 const syntax::Expression& initializer) {
  const Value* value = check_convertible(context, initializer);
  const Type& type = *variable.type;
  if (type.is(TypeKind::TextBuffer)) {
    context.require(Feature::TextAssignment, initializer.range);
  } else if (type.is_block() && !value->is_error()) {
    context.report(Problem::InvalidInitializer, initializer.range,
                   "a local '{}' cannot be given a value as a whole", type);
    return value;
  }
  return convert(context, value, type);
}

void check_variable(Context& context, const Type* declared, const syntax::Declaration& declaration,
                    const syntax::Declarator& declarator, List<checked::Statement>& statements) {
  const syntax::Name& name = declarator.name;
  const auto add = [&](const checked::Statement::Form& form) {
    statements.append(context.make(checked::Statement{form, name.range, nullptr}));
  };
  const LocalVariable* variable =
      make_variable(context, name, storage_type(context, declared, declaration, declarator),
                    declaration.qualifiers.set);
  reserve_frame(context, *variable);
  Local& local = declare_local(context, name, variable);
  if (declarator.initializer == nullptr) return add(checked::Declare{variable, nullptr});

  const bool excused = std::exchange(local.is_used, false);
  const Value* value = check_initial_value(context, *variable, *declarator.initializer);
  const bool reads_itself = local.is_used;
  local.is_used = excused || reads_itself || value->is_error();
  if (reads_itself) {
    context.report(Problem::SelfInitialization, name.range,
                   "'{}' is used in its own initial value, while it is still 0", *variable);
  }
  if (!reads_itself && !variable->type->is_block()) return add(checked::Declare{variable, value});

  add(checked::Declare{variable, nullptr});
  const Value* target = context.value(checked::LocalPlace{variable}, variable->type, name.range);
  add(checked::Evaluate{context.value(checked::Assignment{target, value}, &kVoidType, name.range)});
}

}  // namespace

std::span<const LocalVariable* const> declare_parameters(Context& context, const Function& function,
                                                         const syntax::Declarator& declarator) {
  const auto variables =
      context.unit.arena.make_array<const LocalVariable*>(function.parameters.size());
  const syntax::Parameter* written = first_plain_parameter(declarator);
  for (std::size_t i = 0; i < variables.size(); ++i, written = written->next) {
    const Type* type = function.parameters[i].type;
    if (type->is(TypeKind::Integer) && type->size < kWordSize &&
        !context.has(Feature::NarrowParameters)) {
      type = &kIntType;
    }
    if (!written->name) {
      variables[i] = context.make(
          LocalVariable{{SymbolKind::Local, {}, type, Qualifier::None, context.at(written->range)},
                        context.function->variable_count++});
      continue;
    }
    const bool readonly = written->qualifiers.has(Qualifier::Readonly | Qualifier::Const);
    variables[i] = make_variable(context, written->name, type,
                                 readonly ? Qualifier::Readonly : Qualifier::None);
    // AGS's engine fixes the parameters of event handlers, so an unused one is no mistake.
    declare_local(context, written->name, variables[i]).is_used = true;
  }
  return variables;
}

void check_local_declaration(Context& context, const syntax::Declaration& declaration,
                             List<checked::Statement>& statements) {
  if (declares_constants(context, declaration)) {
    for (const syntax::Declarator& declarator : declaration.declarators) {
      declare_local(context, declarator.name,
                    make_constant(context, declaration, declarator, nullptr));
    }
    return;
  }
  // A function's qualifiers are checked with it.
  if (declaration.declarators.size > 1 || !declaration.declarators.first->has_parameters ||
      !context.has(Feature::Prototypes)) {
    check_qualifiers(context, declaration.qualifiers, Qualifier::Readonly | Qualifier::Const,
                     "a local variable");
  }
  const Type* declared = resolve_type(context, declaration.type, declaration.qualifiers);
  for (const syntax::Declarator& declarator : declaration.declarators) {
    if (declarator.has_parameters) {
      declare_function(context, declared, declaration, declarator, nullptr);
    } else {
      check_variable(context, declared, declaration, declarator, statements);
    }
  }
}

}  // namespace ccs::compiler
