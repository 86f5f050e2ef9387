#include "compiler/check/statements.h"

#include <algorithm>

#include "compiler/check/constants.h"
#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/flow.h"
#include "compiler/check/globals.h"
#include "compiler/check/locals.h"
#include "compiler/check/operators.h"
#include "compiler/check/portability.h"
#include "compiler/check/repeated_cases.h"
#include "compiler/check/scope.h"

namespace ccs::compiler {
namespace {

using checked::Value;
using Statements = List<checked::Statement>;

bool is_always(bool truth, const Value& condition) {
  const auto* literal = condition.as<checked::Literal>();
  return literal != nullptr && !condition.is_error() && (literal->bits != 0) == truth;
}

// AGS 3 takes any expression that starts with a call as a statement.
bool starts_with_call(const syntax::Expression& expression) {
  const syntax::Expression* first = &expression;
  while (const auto* binary = first->as<syntax::Binary>()) first = binary->left;
  return first->as<syntax::Call>() != nullptr;
}

class BodyChecker {
 public:
  BodyChecker(Context& context, FunctionState& state) : context_(context), state_(state) {}

  // The statement's own scope, if it is a block, is the one that the caller has opened.
  checked::Block contents(const syntax::Statement& statement) {
    checked::Block block{{}, statement.range.end - 1};
    if (const auto* written = statement.as<syntax::Block>()) {
      for (const syntax::Statement& inner : written->statements) add(inner, block.statements);
    } else {
      refuse_declaration(statement, "as the whole body of another statement");
      add(statement, block.statements);
    }
    return block;
  }

  void add(const syntax::Statement& statement, Statements& out) {
    if (state_.reachable) {
      state_.warned_unreachable = false;
    } else if (statement.as<syntax::Break>() == nullptr &&
               !std::exchange(state_.warned_unreachable, true)) {
      context_.report(Problem::UnreachableCode, statement.range, "this can never be reached");
    }
    std::visit([&](const auto& node) { check(node, statement.range, out); }, statement.form);
  }

  // One overload for each kind of statement. Each appends to `out`.

  void check(const syntax::Invalid& node, Range /*range*/, Statements& /*out*/) {
    const bool was_muted = context_.reporter.mute(true);
    Statements ignored{};
    for (const syntax::Statement* part = node.remains; part != nullptr; part = part->next) {
      add(*part, ignored);
    }
    context_.reporter.mute(was_muted);
  }

  void check(const syntax::Block& node, Range range, Statements& out) {
    append(out, body({node, range, 0, nullptr}), range);
  }

  void check(const syntax::LocalDeclaration& node, Range /*range*/, Statements& out) {
    check_local_declaration(context_, *node.declaration, out);
  }

  void check(const syntax::LocalStruct& node, Range range, Statements& /*out*/) {
    context_.require(Feature::LocalStructs, range);
    check_portability(context_, node);
  }

  void check(const syntax::Evaluation& node, Range range, Statements& out) {
    append(out, checked::Evaluate{action(*node.expression, false)}, range);
  }

  void check(const syntax::If& first, Range range, Statements& out) {
    checked::If result{};
    const bool reachable = state_.reachable;
    bool end_reachable = false;
    const auto add_branch = [&](const Value* test, const syntax::Statement& statement, Range head) {
      state_.reachable = reachable;
      result.branches.append(context_.make(checked::Branch{test, body(statement), head, nullptr}));
      end_reachable = end_reachable || state_.reachable;
    };

    const syntax::If* node = &first;
    add_branch(condition(*node->condition), *node->if_true, range);
    while (node->if_false != nullptr && node->if_false->as<syntax::If>() != nullptr) {
      const Range head = node->if_false->range;
      node = node->if_false->as<syntax::If>();
      add_branch(condition(*node->condition), *node->if_true, head);
    }
    if (node->if_false != nullptr) add_branch(nullptr, *node->if_false, node->if_false->range);
    state_.reachable = end_reachable || (reachable && node->if_false == nullptr);
    append(out, result, range);
  }

  void check(const syntax::While& node, Range range, Statements& out) {
    const Value* test = condition(*node.condition);
    LocalScope scope(context_, range.end);
    append(out, loop(test, nullptr, *node.body, range), range);
    scope.close();
  }

  void check(const syntax::For& node, Range range, Statements& out) {
    // The body shares this scope, so that it cannot declare the loop's variable again.
    LocalScope scope(context_, range.end);
    checked::Block block{{}, range.end - 1};
    if (node.start != nullptr) {
      if (const auto* start = node.start->as<syntax::Evaluation>()) {
        append(block.statements, checked::Evaluate{action(*start->expression, true)}, range);
      } else {
        add(*node.start, block.statements);
      }
    }
    const Value* test = node.condition != nullptr ? condition(*node.condition) : nullptr;
    if (test != nullptr && test->type->is_handle())
      context_.require(Feature::AnyCondition, test->range);
    const Value* step = node.step != nullptr ? action(*node.step, true) : nullptr;
    append(block.statements, loop(test, step, *node.body, range), range);
    scope.close();
    append(out, block, range);
  }

  void check(const syntax::Do& node, Range range, Statements& out) {
    state_.targets.push_back({JumpTarget::Kind::DoLoop});
    const checked::Block block = body(*node.body);
    const Value* test = condition(*node.condition);
    state_.reachable = leave_target() || (state_.reachable && !is_always(true, *test));
    append(out, checked::Loop{test, nullptr, block, true, range.begin}, range);
  }

  void check(const syntax::Switch& node, Range range, Statements& out) {
    checked::Switch result{check_value(context_, *node.value), {}};
    const bool reachable = state_.reachable;
    const checked::Case* default_case = nullptr;
    Statements before_first_case{};
    state_.targets.push_back({JumpTarget::Kind::Switch});
    LocalScope scope(context_, range.end);
    const syntax::Statement* previous = nullptr;
    for (const syntax::Statement& statement : node.statements) {
      if (const auto* label = statement.as<syntax::Case>()) {
        if (!result.cases.empty())
          check_fallthrough(result.cases.last->body, *previous, statement.range);
        if (label->value == nullptr && default_case != nullptr) {
          context_.report(Problem::MisplacedStatement, statement.range,
                          "a switch can have only one 'default'");
        }
        result.cases.append(check_case(*result.value, *label, statement.range));
        if (label->value == nullptr) default_case = result.cases.last;
        state_.reachable = reachable;
        state_.warned_unreachable = !reachable;
      } else {
        add_to_case(statement, previous == nullptr,
                    result.cases.empty() ? before_first_case : result.cases.last->body.statements);
      }
      previous = &statement;
    }
    scope.close();
    check_repeated_cases(context_, result);
    state_.reachable = leave_target() || state_.reachable || (reachable && default_case == nullptr);
    append(out, result, range);
  }

  void check(const syntax::Case& node, Range range, Statements& /*out*/) {
    context_.report(Problem::MisplacedStatement, range, "'{}' must stand directly inside a switch",
                    node.value != nullptr ? "case" : "default");
  }

  void check(const syntax::Fallthrough& /*node*/, Range range, Statements& /*out*/) {
    context_.report(Problem::MisplacedStatement, range,
                    "'fallthrough' must be the last statement before another case");
  }

  void check(const syntax::Break& /*node*/, Range range, Statements& out) {
    if (state_.targets.empty()) {
      context_.report(Problem::MisplacedStatement, range,
                      "'break' must be inside a loop or a switch");
      return;
    }
    state_.targets.back().is_left |= std::exchange(state_.reachable, false);
    append(out, checked::Break{}, range);
  }

  void check(const syntax::Continue& /*node*/, Range range, Statements& out) {
    const auto target =
        std::find_if(state_.targets.rbegin(), state_.targets.rend(),
                     [](const JumpTarget& t) { return t.kind != JumpTarget::Kind::Switch; });
    if (target == state_.targets.rend()) {
      context_.report(Problem::MisplacedStatement, range, "'continue' must be inside a loop");
      return;
    }
    if (target->kind == JumpTarget::Kind::DoLoop) {
      context_
          .report(Problem::ContinueInDo, range,
                  "in a 'do' loop, 'continue' starts again without testing the condition")
          .hint("to have it tested, use a 'while' loop, or put the rest of the body in an 'else'");
    }
    state_.reachable = false;
    append(out, checked::Continue{}, range);
  }

  void check(const syntax::Export& node, Range /*range*/, Statements& /*out*/) {
    check_exports(context_, node);
  }

  void check(const syntax::Return& node, Range range, Statements& out) {
    const Value* value = result(node.value, range);
    const bool gives_zero = value == nullptr || is_always(false, *value);
    state_.returns_zero |= gives_zero;
    state_.returns_other |= !gives_zero;
    append(out, checked::Return{value}, range);
    state_.reachable = false;
  }

 private:
  void append(Statements& out, const checked::Statement::Form& form, Range range) {
    out.append(context_.make(checked::Statement{form, range, nullptr}));
  }

  checked::Block body(const syntax::Statement& statement) {
    LocalScope scope(context_, statement.range.end);
    const checked::Block block = contents(statement);
    scope.close();
    return block;
  }

  void refuse_declaration(const syntax::Statement& statement, std::string_view where) {
    const auto* local = statement.as<syntax::LocalDeclaration>();
    if (local == nullptr && statement.as<syntax::LocalStruct>() == nullptr) return;
    context_
        .report(Problem::MisplacedStatement, statement.range, "a declaration cannot stand {}",
                where)
        .hint("put braces around it and the code that uses it");
    if (local == nullptr) return;
    for (const syntax::Declarator& declarator : local->declaration->declarators) {
      declarator.name.identifier->maybe_undeclared = true;
    }
  }

  const Value* action(const syntax::Expression& expression, bool in_for) {
    check_portable_statement(context_, expression);
    const auto* unary = expression.as<syntax::Unary>();
    if (unary != nullptr && is_step(unary->op))
      return check_step(context_, *unary, expression.range, false);

    const auto* binary = expression.as<syntax::Binary>();
    if (in_for && binary != nullptr && binary->left->as<syntax::Binary>() == nullptr &&
        context_.has(Feature::OperatorsAssignInFor)) {
      context_
          .report(Problem::OperatorAssigns, binary->operator_range,
                  "in this clause of a 'for', AGS 3 takes '{}' as '='", spelling(binary->op))
          .hint("write '=' if that is meant");
      return check_assignment(context_,
                              {Operator::None, binary->operator_range, binary->left, binary->right},
                              expression.range);
    }

    const Value* value = check_value(context_, expression);
    if (value->is_error() || expression.as<syntax::Assignment>() != nullptr) return value;
    if ((in_for || !starts_with_call(expression)) &&
        !context_.require(Feature::AnyStatement, value->range)) {
      return value;
    }
    if (!value->has_effects) {
      const Report report = context_.report(Problem::NoEffect, value->range, "this has no effect");
      if (binary != nullptr && binary->op == Operator::Equal) report.hint("to assign, write '='");
    }
    return value;
  }

  const Value* condition(const syntax::Expression& expression) {
    const Value* value = check_value(context_, expression);
    const Type& type = *value->type;
    if (type.is(TypeKind::Integer) || type.is_handle() || type.is_error() ||
        context_.has(Feature::AnyCondition)) {
      return value;
    }
    context_.report(Problem::InvalidCondition, value->range,
                    "a condition must be an integer or a pointer, not '{}'", type);
    return context_.error(value->range);
  }

  // Says whether a `break` leads out of it.
  bool leave_target() {
    const bool is_left = state_.targets.back().is_left;
    state_.targets.pop_back();
    return is_left;
  }

  checked::Loop loop(const Value* test, const Value* step, const syntax::Statement& statement,
                     Range range) {
    if (test != nullptr && is_always(true, *test)) test = nullptr;
    const bool reachable = state_.reachable;
    state_.targets.push_back({JumpTarget::Kind::Loop});
    const checked::Block block = contents(statement);
    state_.reachable = leave_target() || (reachable && test != nullptr);
    return {test, step, block, false, range.begin};
  }

  checked::Case* check_case(const Value& subject, const syntax::Case& label, Range range) {
    checked::Case result{nullptr, Opcode::IsEqual, {{}, range.begin}, nullptr};
    if (label.value != nullptr) {
      result.value = check_value(context_, *label.value);
      result.comparison =
          choose_opcode(context_, Operator::Equal, subject, *result.value, result.value->range)
              .value_or(Opcode::IsEqual);
    }
    return context_.make(result);
  }

  void add_to_case(const syntax::Statement& statement, bool is_first, Statements& out) {
    if (statement.as<syntax::Fallthrough>() != nullptr && !is_first && statement.next != nullptr &&
        statement.next->as<syntax::Case>() != nullptr) {
      return;
    }
    if (is_first && statement.as<syntax::Invalid>() == nullptr) {
      context_.report(Problem::MisplacedStatement, statement.range,
                      "a switch must start with 'case' or 'default'");
    } else if (const auto* local = statement.as<syntax::LocalDeclaration>();
               local == nullptr || !declares_constants(context_, *local->declaration)) {
      refuse_declaration(statement, "directly inside a switch");
    }
    add(statement, out);
  }

  void check_fallthrough(const checked::Block& body, const syntax::Statement& previous,
                         Range label) {
    if (!state_.reachable || !context_.has(Feature::NewKeywords) ||
        previous.as<syntax::Case>() != nullptr || previous.as<syntax::Fallthrough>() != nullptr ||
        !flow_of(body).finishes) {
      return;
    }
    context_.report(Problem::ImplicitFallthrough, label, "the case before runs on into this one")
        .hint("end it with 'break;', or with 'fallthrough;' if that is meant");
  }

  const Value* result(const syntax::Expression* expression, Range range) {
    const Function& function = *state_.function;
    const Type& type = *function.type;
    if (expression == nullptr) {
      if (type.is(TypeKind::Integer)) {
        if (&type != &kIntType) context_.require(Feature::BareReturn, range);
      } else if (!type.is(TypeKind::Void) && !type.is_error()) {
        context_.report(Problem::InvalidReturn, range, "'{}' must return a '{}'", function, type);
      }
      return nullptr;
    }
    const Value* value = check_convertible(context_, *expression);
    if (state_.is_console_input) {
      context_.report(Problem::InvalidReturn, range, "only a function can return a value")
          .hint("to see a value, type it without 'return'");
      return value;
    }
    if (type.is(TypeKind::Void)) {
      context_
          .report(Problem::InvalidReturn, value->range, "'{}' is void, so it cannot return a value",
                  function)
          .note(function.location, "it is declared here");
      return value;
    }
    if (type.is_raw_text() && value->type->is_block() &&
        value->as<checked::LocalPlace>() != nullptr) {
      context_
          .report(Problem::InvalidReturn, value->range,
                  "this text ends with the function, so it cannot be returned")
          .hint("return a 'String'");
    }
    // A null String is only an error where it is read as text.
    if (type.is_raw_text() && converts(context_, *value->type, type)) return value;
    return convert(context_, value, type, function.location);
  }

  Context& context_;
  FunctionState& state_;
};

// Many functions have a result only in form: AGS's `function` is a macro for int, setters are often
// declared so, and `return 0;` is a common way to leave early.
bool result_matters(const Context& context, const Function& function) {
  const bool is_setter = function.owner != nullptr &&
                         (function.name.starts_with("set_") || function.name.starts_with("seti_"));
  const bool only_leaves_early = context.function->returns_zero && !context.function->returns_other;
  return !function.type->is(TypeKind::Void) && !function.type->is_error() && !is_setter &&
         !only_leaves_early && !function.is_untyped;
}

// `reachable` takes no notice of AbortGame, since a `return` after one is no mistake.
void check_end(Context& context, const Function& function, const checked::Block& body) {
  if (!context.function->reachable || !result_matters(context, function) || !flow_of(body).finishes)
    return;
  context.report(Problem::MissingReturn, {body.end, body.end + 1},
                 "'{}' can end without a 'return', and then gives {}", function,
                 function.type->is_number() ? "0" : "null");
}

}  // namespace

void check_statement(Context& context, const syntax::Statement& statement, Statements& out) {
  BodyChecker(context, *context.function).add(statement, out);
}

checked::FunctionBody check_body(Context& context, const Function& function,
                                 const syntax::Declaration& declaration) {
  FunctionState state;
  state.function = &function;
  context.function = &state;
  const std::uint32_t end = declaration.body->range.end;
  if (context.index != nullptr) {
    context.index->functions.push_back({{function.location.range.begin, end}, &function});
  }
  LocalScope scope(context, end);
  const auto parameters = declare_parameters(context, function, *declaration.declarators.first);
  const checked::Block block = BodyChecker(context, state).contents(*declaration.body);
  check_end(context, function, block);
  scope.close();
  context.function = nullptr;
  return {&function, parameters, state.variable_count, declaration.no_loop_check, block};
}

}  // namespace ccs::compiler
