#include "compiler/check/flow.h"

#include "compiler/check/uses.h"

namespace ccs::compiler {
namespace {

bool ends_game(const checked::Value& value) {
  const auto* call = value.as<checked::Call>();
  if (call == nullptr || !call->function->is_api()) return false;
  if (call->function->name != "QuitGame") return call->function->name == "AbortGame";
  // With any other argument the player is asked first.
  const checked::Value* asks = call->arguments.empty() ? nullptr : call->arguments.front();
  const auto* literal = asks != nullptr ? asks->as<checked::Literal>() : nullptr;
  return literal != nullptr && literal->bits == 0;
}

Flow flow_of_statement(const checked::Statement& statement) {
  const checked::Statement::Form& form = statement.form;
  if (const auto* block = std::get_if<checked::Block>(&form)) return flow_of(*block);
  if (const auto* action = std::get_if<checked::Evaluate>(&form))
    return {.finishes = !ends_game(*action->value)};
  if (const auto* loop = std::get_if<checked::Loop>(&form)) {
    const Flow body = flow_of(loop->body);
    return {body.breaks || (loop->tests_last ? body.finishes : loop->condition != nullptr), false,
            loop->tests_last && body.returns};
  }
  Flow any{.finishes = false, .returns = true};
  Flow last;
  for_each_block(statement, [&](const checked::Block& block) {
    last = flow_of(block);
    any = {any.finishes || last.finishes, any.breaks || last.breaks, any.returns && last.returns};
  });
  if (const auto* choice = std::get_if<checked::If>(&form)) {
    return choice->branches.last->condition == nullptr ? any : Flow{.breaks = any.breaks};
  }
  if (const auto* selection = std::get_if<checked::Switch>(&form)) {
    bool has_default = false;
    for (const checked::Case& entry : selection->cases) has_default |= entry.value == nullptr;
    return {!has_default || any.breaks || last.finishes, false, has_default && any.returns};
  }
  const bool breaks = std::holds_alternative<checked::Break>(form);
  const bool returns = std::holds_alternative<checked::Return>(form);
  return {!breaks && !returns && !std::holds_alternative<checked::Continue>(form), breaks, returns};
}

}  // namespace

Flow flow_of(const checked::Block& block) {
  Flow whole;
  for (const checked::Statement& statement : block.statements) {
    const Flow next = flow_of_statement(statement);
    whole = {whole.finishes && next.finishes, whole.breaks || (whole.finishes && next.breaks),
             whole.returns || next.returns};
  }
  return whole;
}

}  // namespace ccs::compiler
