// Works out an expression in a frame, by walking its syntax tree. Types are checked as the values
// are met.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "debugger/refusal.h"
#include "debugger/values/debuggee.h"
#include "debugger/values/parsing.h"

namespace ccs::debugger {

// What an expression may do besides reading variables and attributes.
enum class Effects { None, Calls, Assignments };

class Evaluator {
 public:
  explicit Evaluator(Debuggee& debuggee) : debuggee_(debuggee) {}

  // `frame` may be null. It fails as the Debuggee does.
  Operand evaluate(const std::string& text, const DebugFrame* frame, Effects effects);

 private:
  Debuggee& debuggee_;
  // A breakpoint's condition may be met millions of times.
  std::map<std::pair<std::string, Dialect>, ParsedExpression> parsed_;
};

// Gives what the action does, and makes a Refusal of its script error.
template <typename Action>
auto with_refusals(const Action& action) {
  try {
    return action();
  } catch (const Fault& fault) {
    throw Refusal(fault.message);
  } catch (const Error& error) {
    const Diagnostic& cause = error.diagnostics().front();
    throw Refusal(is(cause, Problem::TimeLimit) ? "the call took too long, and was stopped"
                                                : cause.message);
  }
}

}  // namespace ccs::debugger
