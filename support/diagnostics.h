// Makes the diagnostics that diagnostics.def lists.
//
// Inside the project a failure travels as an Error, and a public function turns it into a Result.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "ccscript/diagnostic.h"

namespace ccs {

enum class Problem : std::uint16_t {
#define CCS_DIAGNOSTIC(name, id, kind) name,
#include "support/diagnostics.def"
#undef CCS_DIAGNOSTIC
};

enum class ProblemKind {
  Error,
  Warning,
  CompilerWarning,
  OptionalWarning,
  ProjectWarning,
  Retired
};

std::string_view id_of(Problem problem);
std::vector<std::string_view> ids_of(ProblemKind kind);
ProblemKind kind_of(Problem problem);
Severity severity_of(Problem problem);

Diagnostic diagnose(Problem problem, std::string message, Place place = {});
// An Error of one diagnostic, to throw.
Error make_error(Problem problem, std::string message, std::string file = {});
[[noreturn]] void throw_error(Problem problem, std::string message, std::string file = {});

// diagnose() calls this, and it does nothing. Tests link their own, to learn what they have raised.
void note_raised(Problem problem);

inline bool is(const Diagnostic& diagnostic, Problem problem) {
  return diagnostic.id == id_of(problem);
}

bool has(const Diagnostics& diagnostics, Problem problem);

inline bool is_error(const Diagnostic& diagnostic) {
  return diagnostic.severity == Severity::Error;
}

inline Diagnostic as_warning(Diagnostic diagnostic) {
  diagnostic.severity = Severity::Warning;
  return diagnostic;
}

// The first error, or null.
const Diagnostic* find_error(const Diagnostics& diagnostics);

inline bool has_errors(const Diagnostics& diagnostics) {
  return find_error(diagnostics) != nullptr;
}

void append(Diagnostics& all, const Diagnostics& more);

template <typename T>
Result<T> result_type_for(std::type_identity<T>);
template <typename T>
Result<T> result_type_for(std::type_identity<Result<T>>);

// Gives what the action returns, which may itself be a Result, or the Error that it throws.
template <typename Action>
auto as_result(const Action& action)
    -> decltype(result_type_for(std::type_identity<decltype(action())>())) try {
  if constexpr (std::is_void_v<decltype(action())>) {
    action();
    return {};
  } else {
    return action();
  }
} catch (const Error& error) {
  return error.diagnostics();
}

}  // namespace ccs
