#include "compiler/check/checker.h"

#include <unordered_set>
#include <vector>

#include "compiler/base/changes.h"
#include "compiler/check/api_changes.h"
#include "compiler/check/attributes.h"
#include "compiler/check/console_checker.h"
#include "compiler/check/constants.h"
#include "compiler/check/delegates.h"
#include "compiler/check/expressions.h"
#include "compiler/check/functions.h"
#include "compiler/check/globals.h"
#include "compiler/check/portability.h"
#include "compiler/check/scope.h"
#include "compiler/check/statements.h"
#include "compiler/check/structs.h"
#include "compiler/check/type_names.h"

namespace ccs::compiler {
namespace {

constexpr Type kArrayOwner{.kind = TypeKind::Struct, .name = "__Builtin_DynamicArray"};

class FileChecker {
 public:
  explicit FileChecker(Context& context) : context_(context) {}

  void operator()(const syntax::Invalid& definition) {
    if (definition.remains != nullptr) remains_.push_back(definition.remains);
  }

  void operator()(const syntax::Statement* /*statement*/) {}  // Only a console has these.

  void operator()(const syntax::Declaration* declaration) {
    if (declaration->qualifiers.has(Qualifier::Attribute))
      return declare_attributes(context_, *declaration, nullptr);
    check_order(declaration->qualifiers);
    if (declares_constants(context_, *declaration)) {
      for (const syntax::Declarator& declarator : declaration->declarators) {
        declare_constant(declarator.name,
                         *make_constant(context_, *declaration, declarator, nullptr));
      }
      return;
    }
    const syntax::Name& owner = declaration->declarators.first->owner;
    if (owner && owner.identifier->global == nullptr && declaration->body != nullptr &&
        context_.has(Feature::LaterFunctions)) {
      above_their_struct_.push_back(declaration);
    } else {
      declare(*declaration);
    }
  }

  void operator()(const syntax::Struct& definition) {
    check_order(definition.qualifiers);
    declare_struct(context_, definition);
    declare_after_body(definition.variables);
  }

  void operator()(const syntax::Enum& definition) {
    declare_enum(context_, definition);
    declare_after_body(definition.variables);
  }

  void operator()(const syntax::Delegate& definition) {
    declare_delegate(context_, *definition.signature);
  }

  void operator()(const syntax::Export& definition) { exports_.push_back(&definition); }

  void finish() {
    for (const syntax::Declaration* method : above_their_struct_) declare(*method);
    for (const auto& [function, declaration] : bodies_) {
      context_.unit.functions.push_back(check_body(context_, *function, *declaration));
    }
    for (const syntax::Export* definition : exports_) check_exports(context_, *definition);
    context_.reporter.mute(true);
    for (const syntax::Statement* first : remains_) check_remains(first);
    context_.reporter.mute(false);
  }

 private:
  // Outside a function, only the paths of a broken definition can be checked.
  void check_remains(const syntax::Statement* part) {
    for (; part != nullptr; part = part->next) {
      if (const auto* block = part->as<syntax::Block>()) check_remains(block->statements.first);
      if (const auto* path = part->as<syntax::Evaluation>())
        check_place(context_, *path->expression);
    }
  }

  void declare(const syntax::Declaration& declaration) {
    const Type* type = declared_type(declaration);
    for (const syntax::Declarator& declarator : declaration.declarators) {
      if (!declarator.has_parameters) {
        declare_variable(context_, type, declaration, declarator);
        continue;
      }
      const Function& function = declare_function(context_, type, declaration, declarator, nullptr);
      if (declaration.body != nullptr) bodies_.emplace_back(&function, &declaration);
    }
  }
  // AGS lets a constant be defined again, which is harmless if its value is the same.
  void declare_constant(const syntax::Name& name, const Constant& constant) {
    const Symbol* earlier = name.identifier->global;
    const Constant* same = earlier != nullptr ? earlier->as<Constant>() : nullptr;
    if (same == nullptr || same->type != constant.type || same->bits != constant.bits)
      return declare_global(context_, name, &constant);
    context_.note(name, same, Occurrence::Role::Declaration);
  }

  void check_order(const syntax::Qualifiers& qualifiers) {
    if (qualifiers.out_of_order) context_.require(Feature::AnyQualifierOrder, qualifiers.range);
  }

  void declare_after_body(const syntax::Declaration* variables) {
    if (variables == nullptr) return;
    context_.require(Feature::DeclaratorsAfterBody, variables->declarators.first->name.range);
    (*this)(variables);
  }

  const Type* declared_type(const syntax::Declaration& declaration) {
    // In AGS 3, `import Character cEgo;` is AGS's own object.
    if (context_.has(Feature::ImportedObjects) && declaration.qualifiers.has(kAnyImport) &&
        !declaration.type.has_star && !declaration.declarators.first->has_parameters) {
      const Symbol* named = declaration.type.name.identifier->global;
      if (named != nullptr && named->kind == SymbolKind::Type && named->type->is_managed() &&
          !has_any(named->type->qualifiers, Qualifier::Autoptr)) {
        context_.note(declaration.type.name, named);
        return named->type;
      }
    }
    return resolve_type(context_, declaration.type, declaration.qualifiers);
  }

  Context& context_;
  std::vector<std::pair<const Function*, const syntax::Declaration*>> bodies_;
  std::vector<const syntax::Declaration*> above_their_struct_;
  std::vector<const syntax::Export*> exports_;
  std::vector<const syntax::Statement*> remains_;
};

void check_promises(Context& context, const Unit& unit, std::unordered_set<const void*>& reported) {
  for (const auto& [function, used_at] : unit.promised_functions) {
    const Symbol* latest = function->owner != nullptr
                               ? find_own_member(context, *function->owner, function->name)
                               : context.unit.names.find(function->name)->global;
    if (latest->as<Function>()->state != Function::State::Prototype ||
        !reported.insert(latest).second)
      continue;
    context.reporter
        .report(Problem::UndefinedFunction, latest->location,
                "'{}' is called, but this script never defines it", *latest)
        .note(used_at, "it is called here")
        .hint("if another script defines it, declare it with 'import'");
  }
  for (const auto& [type, used_at] : unit.promised_structs) {
    const Type& latest = context.definition_of(*type);
    if (latest.complete || !reported.insert(&latest).second) continue;
    context.reporter
        .report(Problem::IncompleteType, used_at, "'{}' is used, but never defined", latest)
        .note(latest.location, "it is only declared ahead, here");
  }
}

}  // namespace

void declare_builtins(Unit& unit) {
  for (const Type* type :
       {&kCharType, &kFloatType, &kIntType, &kLongType, &kShortType, &kOldStringType, &kVoidType}) {
    Identifier& name = unit.names.intern(type->name);
    name.global = unit.arena.make(Symbol{SymbolKind::Type, name.key, type});
    unit.types.push_back(type == &kOldStringType ? &kTextBufferType : type);
  }
  unit.totals.type_count = to_u32(unit.types.size());

  Function getter{
      {SymbolKind::Function, "get_Length", &kIntType, Qualifier::None, {}, &kArrayOwner}};
  getter.id = SymbolId{unit.totals.symbol_count++};
  getter.has_bare_link_name = true;
  Attribute length{{SymbolKind::Attribute, "Length", &kIntType, Qualifier::Readonly}};
  length.getter = unit.arena.make(getter);
  unit.totals.array_length = unit.arena.make(length);
  declare_delegate_functions(unit);
}

void check_file(Unit& unit, const List<syntax::Definition>& definitions, Reporter& reporter) {
  Context context(unit, reporter);
  context.definitions = definitions;
  FileChecker checker(context);
  const auto declare = [&](const syntax::Definition::Form& form) {
    if (context.checks_portability) check_portability(context, form);
    std::visit(checker, form);
  };
  if (unit.console) {
    check_console_input(context, definitions, declare);
  } else {
    for (const syntax::Definition& definition : definitions) declare(definition.form);
  }
  checker.finish();
  const bool checks_behaviour = reporter.wants(Problem::WrongInAgs);
  if (context.checks_portability || checks_behaviour) check_portable_bodies(context);
  if (checks_behaviour) check_behaviour_in_ags(context);
  if (wants_changes(reporter)) check_api_changes(context);
}

void check_end_of_header(const Unit& unit, Reporter& reporter) {
  for (const Global* variable : unit.globals) {
    if (variable->has(Qualifier::Readonly | Qualifier::Const) || variable->type->is_error())
      continue;
    const Report report = reporter.report(
        Problem::VariableInHeader, variable->location.range,
        "'{}' is defined in a header, so each script gets a copy of its own", *variable);
    report.hint("to share one, import it here, and define it in the script with 'export {};'",
                *variable);
    if (variable->has_initial_value) report.hint("if it never changes, make it 'readonly'");
  }
}

void check_end_of_script(Unit& unit, Reporter& reporter) {
  Context context(unit, reporter);
  std::unordered_set<const void*> reported;
  for (const Unit* earlier = &unit; earlier != nullptr; earlier = earlier->previous) {
    check_promises(context, *earlier, reported);
  }
  for (const Global* variable : unit.globals) {
    if (unit.names.find(variable->name)->global_is_used || variable->type->is_error()) continue;
    const bool imported = variable->first_declared.source != &unit.source;
    const Report report = context.report(Problem::UnusedVariable, variable->location.range,
                                         "'{}' is never used", *variable);
    if (imported)
      report.hint("a header imports it; for other scripts to reach it, add 'export {};'",
                  *variable);
  }
}

}  // namespace ccs::compiler
