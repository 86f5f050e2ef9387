#include "tools/ccs/test/assertions.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "ccscript/delegate.h"
#include "support/value_text.h"
#include "tools/cli/console.h"

namespace ccs::tools {
namespace {

// The compiler picks among methods of one name by the types of the arguments. Each after the first
// is imported with one more '_' at the end of its name.
constexpr const char* kAssertHeader = R"(
delegate void AssertAction();
delegate int AssertFunction();
struct Assert {
  import static void True(bool condition, String message = 0);
  import static void False(bool condition, String message = 0);
  _tryimport static void Equal(int expected, int actual, String message = 0);
  _tryimport static void Equal(String expected, String actual, String message = 0);
  _tryimport static void Equal(float expected, float actual, String message = 0);
  _tryimport static void Near(float expected, float actual, float tolerance, String message = 0);
  _tryimport static void Near(float expected, float actual, String message = 0);
  _tryimport static void Fails(String error = 0);
  _tryimport static void Fails(AssertAction action, String error = 0);
  _tryimport static void Fails(AssertFunction action, String error = 0);
};
)";

constexpr float kDefaultTolerance = 0.0001F;

// These say that the test itself is wrong, so Assert.Fails accepts one only by its id.
constexpr std::array kErrorsOfTheTest = {Problem::AssertionFailed, Problem::CannotSuspend,
                                         Problem::Interrupted, Problem::MissingImport,
                                         Problem::TimeLimit};

struct Assert {};
using NullableText = std::optional<std::string>;

Diagnostic failure(const NullableText& message, const std::string& expected,
                   const std::string& actual) {
  return diagnose(
      Problem::AssertionFailed,
      fmt::format("{}expected {}, but got {}", message ? *message + ": " : "", expected, actual));
}

std::string show(std::int32_t value) { return std::to_string(value); }
std::string show(bool value) { return value ? "true" : "false"; }
std::string show(float value) { return float_text(value); }
std::string show(const NullableText& text) { return text ? in_quotes(*text) : "null"; }

template <typename T>
void assert_equal(const T& expected, const T& actual, const NullableText& message) {
  if (expected != actual) throw Error({failure(message, show(expected), show(actual))});
}

void assert_near(float expected, float actual, float tolerance, const NullableText& message) {
  // Infinities are near themselves, and NaN is near nothing.
  if (expected == actual || std::fabs(expected - actual) <= tolerance) return;
  throw Error({failure(message, show(expected) + " within " + show(tolerance), show(actual))});
}

// What is wrong if script was to fail with `wanted`: an id, a part of a message, or empty for any.
std::optional<Diagnostic> compare_errors(const std::string& wanted,
                                         const std::optional<Diagnostic>& error) {
  const std::string expected = wanted.empty() ? "an error" : "the error " + in_quotes(wanted);
  if (!error) return failure({}, expected, "none");
  if (error->id == wanted) return std::nullopt;
  if (std::ranges::count(kErrorsOfTheTest, error->id, id_of) != 0) return error;
  if (error->message.find(wanted) != std::string::npos) return std::nullopt;
  Diagnostic wrong = failure({}, expected, in_quotes(error->id));
  wrong.notes.push_back({error->message, error->place});
  return wrong;
}

void assert_fails(const Delegate<void()>& action, const NullableText& wanted) {
  if (!action) throw Error({failure({}, "a function to call", "null")});
  const Result<void> result = action();
  std::optional<Diagnostic> error;
  if (!result) error = result.diagnostics().front();
  if (auto wrong = compare_errors(wanted.value_or(""), error)) throw Error({*std::move(wrong)});
}

}  // namespace

SourceFile assert_header() { return {"<Assert>", kAssertHeader, "_AssertHeader"}; }

Assertions::Assertions(Engine& engine) {
  using Text = const NullableText&;
  engine.bind_type<Assert>("Assert")
      .static_method("True", [](bool actual, Text message) { assert_equal(true, actual, message); })
      .static_method("False",
                     [](bool actual, Text message) { assert_equal(false, actual, message); })
      .static_method("Equal", assert_equal<std::int32_t>)
      .static_method("Equal_", assert_equal<NullableText>)
      .static_method("Equal__", assert_equal<float>)
      .static_method("Near", assert_near)
      .static_method("Near_",
                     [](float expected, float actual, Text message) {
                       assert_near(expected, actual, kDefaultTolerance, message);
                     })
      .static_method("Fails",
                     [this, &engine](Text error) {
                       if (expectation_) throw Error({judge(std::nullopt).value()});
                       expectation_ = {error.value_or(""), engine.call_stack()};
                     })
      .static_method("Fails_", assert_fails)
      .static_method("Fails__", assert_fails);
}

std::optional<Diagnostic> Assertions::judge(const std::optional<Diagnostic>& error) const {
  if (!expectation_) return error;
  std::optional<Diagnostic> wrong = compare_errors(expectation_->error, error);
  if (wrong && wrong->stack.empty()) {
    wrong->stack = expectation_->stack;
    wrong->place = {wrong->stack.front().file, wrong->stack.front().line};
  }
  return wrong;
}

}  // namespace ccs::tools
