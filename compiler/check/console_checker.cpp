#include "compiler/check/console_checker.h"

#include "ccscript/console_compiler.h"
#include "compiler/check/constants.h"
#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/functions.h"
#include "compiler/check/scope.h"
#include "compiler/check/show_value.h"
#include "compiler/check/statements.h"

namespace ccs::compiler {
namespace {

using DeclareAction = std::function<void(const syntax::Definition::Form&)>;

// An assignment or a step has a value too, but is typed for its effect.
const syntax::Expression* shown_expression(const syntax::Statement& statement) {
  const auto* evaluation = statement.as<syntax::Evaluation>();
  if (evaluation == nullptr || evaluation->expression->as<syntax::Assignment>() != nullptr)
    return nullptr;
  const auto* unary = evaluation->expression->as<syntax::Unary>();
  return unary != nullptr && is_step(unary->op) ? nullptr : evaluation->expression;
}

// Lists and the text of fixed arrays are left to the data of the object, as in a script.
bool is_assigned(const syntax::Declarator& declarator) {
  return declarator.initializer != nullptr &&
         declarator.initializer->as<syntax::BraceList>() == nullptr &&
         (declarator.dimensions.empty() || declarator.dimensions.first->size == nullptr);
}

// Nothing that comes later can complete it, as a definition does an import.
bool is_final(const Symbol& symbol) {
  if (const auto* function = symbol.as<Function>())
    return function->state == Function::State::Defined;
  return symbol.kind != SymbolKind::Type || symbol.type->complete;
}

class ConsoleChecker {
 public:
  ConsoleChecker(Context& context, const DeclareAction& declare)
      : context_(context), declare_(declare), shower_(context) {
    Function entry{{SymbolKind::Function, ConsoleCompiler::kEntry, &kVoidType, Qualifier::None,
                    context.at({})}};
    entry.id = context.new_symbol_id();
    entry.state = Function::State::Defined;
    state_.function = context.make(entry);
    state_.is_console_input = true;
  }

  void check(const syntax::Definition::Form& form) {
    if (const auto* statement = std::get_if<const syntax::Statement*>(&form))
      return run(**statement);

    context_.unit.console->declares = true;
    if (const auto* declaration = std::get_if<const syntax::Declaration*>(&form)) {
      return check_declaration(**declaration);
    }
    if (const auto* structure = std::get_if<syntax::Struct>(&form)) {
      free_name(structure->name, true);
      free_names(structure->variables);
    } else if (const auto* enumeration = std::get_if<syntax::Enum>(&form)) {
      free_name(enumeration->name, true);
      for (const syntax::Declarator& value : enumeration->values) free_name(value.name, false);
      free_names(enumeration->variables);
    } else if (const auto* delegate = std::get_if<syntax::Delegate>(&form)) {
      free_name(delegate->signature->declarators.first->name, true);
    }
    declare_(form);
  }

  void finish() {
    context_.unit.functions.push_back({state_.function, {}, state_.variable_count, false, body_});
  }

 private:
  // The scanner knows the name of a type as such for good, so only a type can replace one.
  void free_name(const syntax::Name& name, bool is_type) {
    const Symbol* earlier = name.identifier->global;
    if (earlier == nullptr || !earlier->location.is_replaceable() || !is_final(*earlier)) return;
    if (earlier->kind == SymbolKind::Type && !is_type) return;
    name.identifier->global = nullptr;
    context_.unit.console->replaces = true;
  }

  // A method stays declared by its struct, and only loses its body.
  void free_method(const syntax::Name& owner, const syntax::Name& name) {
    const Symbol* type = owner.identifier->global;
    const Symbol* earlier =
        type != nullptr ? find_own_member(context_, *type->type, name.text()) : nullptr;
    const Function* method = earlier != nullptr ? earlier->as<Function>() : nullptr;
    if (method == nullptr || !method->location.is_replaceable() || !is_final(*method)) return;
    Function* imported = context_.make(*method);
    imported->state = Function::State::Imported;
    set_member(context_, imported);
    context_.unit.console->replaces = true;
  }

  void free_names(const syntax::Declaration* declaration) {
    if (declaration == nullptr || declaration->qualifiers.has(Qualifier::Attribute)) return;
    for (const syntax::Declarator& declarator : declaration->declarators) {
      if (const syntax::Parameter* extender = extender_parameter(declarator)) {
        free_method(extender->type.name, declarator.name);
      } else if (declarator.owner) {
        free_method(declarator.owner, declarator.name);
      } else {
        free_name(declarator.name, false);
      }
    }
  }

  void check_declaration(const syntax::Declaration& declaration) {
    if (declaration.body != nullptr ||
        declaration.qualifiers.has(kAnyImport | Qualifier::Attribute) ||
        declares_constants(context_, declaration)) {
      free_names(&declaration);
      return declare_(&declaration);
    }
    for (syntax::Declarator declarator : declaration.declarators) {
      // The value comes first, so that `int n = n + 1` reads the earlier n.
      const checked::Value* value = nullptr;
      if (is_assigned(declarator)) {
        in_entry([&] { value = check_convertible(context_, *declarator.initializer); });
        declarator.initializer = nullptr;
      }
      declarator.next = nullptr;
      syntax::Declaration single = declaration;
      single.declarators = {&declarator, &declarator, 1};
      free_names(&single);
      declare_(&single);
      if (value != nullptr) assign(declarator.name, value);
    }
  }

  void assign(const syntax::Name& name, const checked::Value* value) {
    const Symbol* symbol = name.identifier->global;
    const Global* variable = symbol != nullptr ? symbol->as<Global>() : nullptr;
    if (variable == nullptr) return;  // That has been reported.
    const checked::Assignment assignment{
        context_.value(checked::GlobalPlace{variable}, variable->type, name.range),
        convert(context_, value, *variable->type)};
    const checked::Evaluate evaluation{context_.value(assignment, &kVoidType, name.range)};
    body_.statements.append(context_.make(checked::Statement{evaluation, name.range, nullptr}));
  }

  void run(const syntax::Statement& statement) {
    in_entry([&] {
      if (const syntax::Expression* expression = shown_expression(statement)) {
        shower_.show_line(check_value(context_, *expression), body_.statements);
      } else {
        check_statement(context_, statement, body_.statements);
      }
    });
  }

  template <typename Check>
  void in_entry(Check check) {
    context_.function = &state_;
    LocalScope scope(context_, 0);
    check();
    scope.close();
    context_.function = nullptr;
  }

  Context& context_;
  const DeclareAction& declare_;
  ValueShower shower_;
  FunctionState state_;
  checked::Block body_{};
};

}  // namespace

void check_console_input(Context& context, const List<syntax::Definition>& definitions,
                         const DeclareAction& declare) {
  ConsoleChecker checker(context, declare);
  for (const syntax::Definition& definition : definitions) checker.check(definition.form);
  checker.finish();
}

}  // namespace ccs::compiler
