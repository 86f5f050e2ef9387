#include "compiler/check/globals.h"

#include "compiler/base/limits.h"
#include "compiler/check/initializers.h"
#include "compiler/check/missing_names.h"
#include "compiler/check/portability.h"
#include "compiler/check/scope.h"
#include "compiler/check/type_names.h"

namespace ccs::compiler {
namespace {

bool matches_import(const Context& context, const Type& a, const Type& b) {
  if (a.is_error() || b.is_error() || same_type(a, b)) return true;
  if (!context.has(Feature::LooseImports) || a.size != b.size) return false;
  if (a.is_array()) return a.kind == b.kind && matches_import(context, *a.element, *b.element);
  return a.kind == b.kind || (a.is_number() && b.is_number());
}

// Says whether the later declaration is to replace the earlier one.
bool merge(Context& context, const Symbol& earlier_symbol, Global& later,
           const syntax::Name& name) {
  const auto* earlier = earlier_symbol.as<Global>();
  if (earlier == nullptr || !earlier->has(kAnyImport) ||
      (later.has(Qualifier::Import) && !context.has(Feature::RepeatedImports))) {
    report_redefinition(context, name, earlier_symbol);
    return false;
  }
  Report conflict;
  if (!matches_import(context, *earlier->type, *later.type)) {
    conflict =
        context.report(Problem::ConflictingDeclaration, name.range,
                       "'{}' is a '{}' here, not a '{}'", later, *later.type, *earlier->type);
  } else if (earlier->has(Qualifier::Readonly) != later.has(Qualifier::Readonly)) {
    conflict =
        context.report(Problem::ConflictingDeclaration, name.range, "'{}' is {}'readonly' here",
                       later, later.has(Qualifier::Readonly) ? "" : "not ");
  }
  conflict.note(earlier->location, "the earlier declaration is here");
  later.id = earlier->id;
  later.first_declared = earlier->first_declared;
  return true;
}

void check_import(Context& context, const Global& variable, const syntax::Declarator& declarator) {
  if (declarator.initializer != nullptr) {
    context.report(Problem::InvalidInitializer, declarator.initializer->range,
                   "an import cannot have an initial value; give it to the definition");
  } else if (variable.type->is(TypeKind::TextBuffer)) {
    context.report(Problem::OldString, declarator.name.range, "an old string cannot be imported")
        .hint("use a 'String' or an array of char");
  }
}

void allocate(Context& context, Global& variable, const syntax::Declarator& declarator) {
  std::uint32_t& size = context.unit.totals.globals_size;
  if (!variable.type->complete) {
    context.report(Problem::IncompleteType, declarator.name.range, "'{}' is not yet defined",
                   *variable.type);
  } else if (size + variable.type->size > kMaxDataSize) {
    context.report(Problem::DataTooLarge, declarator.name.range,
                   "the globals take more than {} MiB", kMaxDataSize / kMebibyte);
  } else {
    variable.offset = std::exchange(size, size + variable.type->size);
    variable.has_initial_value = declarator.initializer != nullptr;
    if (variable.has_initial_value) {
      check_initializer(context, *variable.type, variable.offset, *declarator.initializer);
    }
  }
}

// Empty if the symbol can be exported.
std::string_view obstacle_to_export(const Context& context, const Symbol& symbol) {
  if (const auto* function = symbol.as<Function>()) {
    const bool ignored = context.reporter.options().export_all && context.has(Feature::Prototypes);
    return function->state == Function::State::Defined || ignored ? ""
                                                                  : "is not defined in this script";
  }
  const auto* variable = symbol.as<Global>();
  if (variable == nullptr) return "is neither a global variable nor a function";
  if (variable->has(kAnyImport)) return "is not defined in this script";
  if (variable->type->is(TypeKind::TextBuffer) && !context.has(Feature::TextAssignment))
    return "is an old string";
  if (variable->offset >= kExportOffsetMask)
    return "lies past the first 16 MiB of globals; declare it earlier";
  return {};
}

void check_export(Context& context, const syntax::Name& name) {
  const Symbol* symbol =
      name.identifier->local != nullptr ? name.identifier->local->symbol : name.identifier->global;
  if (symbol == nullptr) return report_unknown_name(context, name);
  name.identifier->global_is_used = true;
  context.note(name, symbol, Occurrence::Role::Export);
  if (!is_usable_at(context, *symbol, name.range)) {
    report_early_use(context, name, *symbol);
  } else if (const std::string_view obstacle = obstacle_to_export(context, *symbol);
             !obstacle.empty()) {
    context
        .report(Problem::CannotExport, name.range, "'{}' cannot be exported, as it {}", *symbol,
                obstacle)
        .note(symbol->location, "it is declared here");
  } else {
    check_use_above_definition(context, *symbol, name.range);
    context.unit.exports.push_back(symbol);
  }
}

}  // namespace

void declare_variable(Context& context, const Type* declared,
                      const syntax::Declaration& declaration,
                      const syntax::Declarator& declarator) {
  const syntax::Name& name = declarator.name;
  check_qualifiers(context, declaration.qualifiers,
                   kAnyImport | Qualifier::Readonly | Qualifier::Const, "a global variable");
  Global variable{{SymbolKind::Global, name.text(),
                   storage_type(context, declared, declaration, declarator),
                   declaration.qualifiers.set, context.at(name.range)}};
  if (variable.has(kAnyImport)) {
    check_import(context, variable, declarator);
  } else {
    allocate(context, variable, declarator);
  }

  if (const Symbol* earlier = name.identifier->global) {
    if (!merge(context, *earlier, variable, name)) return;
  } else {
    variable.id = context.new_symbol_id();
  }
  const Global* entered = context.make(variable);
  context.note_declared(*entered, !variable.has(kAnyImport));
  (is_offer(context, variable) ? name.identifier->fallback : name.identifier->global) = entered;
  if (!variable.has(kAnyImport)) context.unit.globals.push_back(entered);
}

void check_exports(Context& context, const syntax::Export& exports) {
  for (const syntax::Declarator& item : exports.names) check_export(context, item.name);
}

}  // namespace ccs::compiler
