#include "tools/ccs/test/assertions.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "ags/stand_in/play/testing.h"
#include "ccscript/delegate.h"
#include "support/value_text.h"
#include "support/wording.h"
#include "tools/cli/console.h"

namespace ccs::tools {
namespace {

// The compiler picks among methods of one name by the types of the arguments. Each after the first
// is imported with one more '_' at the end of its name.
constexpr const char* kAssertMembers = R"(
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
  _tryimport static void NotEqual(int unwanted, int actual, String message = 0);
  _tryimport static void NotEqual(String unwanted, String actual, String message = 0);
  _tryimport static void NotEqual(float unwanted, float actual, String message = 0);
  import static void Contains(String part, String actual, String message = 0);
  import static void Null(...);
  import static void NotNull(...);
  import static void Same(...);
)";
constexpr const char* kAssertDelegates = R"(
delegate void AssertAction();
delegate int AssertFunction();
)";

constexpr float kDefaultTolerance = 0.0001F;

// These say that the test itself is wrong, so Assert.Fails accepts one only by its id.
constexpr std::array kErrorsOfTheTest = {Problem::AssertionFailed, Problem::CannotSuspend,
                                         Problem::Interrupted, Problem::MissingImport,
                                         Problem::TimeLimit};

struct Assert {};
struct AssertBySecondName {};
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

template <typename T>
void assert_not_equal(const T& unwanted, const T& actual, const NullableText& message) {
  if (unwanted == actual)
    throw Error({failure(message, "anything but " + show(unwanted), show(actual))});
}

void assert_contains(const std::string& part, const NullableText& text,
                     const NullableText& message) {
  if (!text || text->find(part) == std::string::npos)
    throw Error({failure(message, "text with " + in_quotes(part), show(text))});
}

// AGS 3 has no type for just any pointer, so these take theirs, and the message, through "...".
void bind_pointer_assertion(Engine& engine, const std::string& type, const std::string& name) {
  raw::Context& context = engine.context();
  const auto check = [&context, name](raw::Word, std::span<const raw::Word> words) -> raw::Word {
    const std::size_t count = name == "Same" ? 2 : 1;
    if (words.size() < count || words.size() > count + 1) {
      throw_error(Problem::AssertionFailed, fmt::format("Assert.{} takes {} and perhaps a message",
                                                        name, count_of(count, "pointer")));
    }
    const raw::Word actual = words[count - 1], compared = count == 2 ? words[0] : 0;
    if ((actual == compared) != (name == "NotNull")) return 0;
    const NullableText message =
        words.size() > count ? NullableText(context.text_at(words.back())) : std::nullopt;
    const char* other = compared != 0 ? "another" : "an object";
    const char* expected = compared != 0 ? "the same object" : "null";
    throw Error({failure(message, name == "NotNull" ? "an object" : expected,
                         actual != 0 ? other : "null")});
  };
  raw::bind_import(engine, type + "::" + name,
                   context.make_function({{raw::ScriptType::Kind::Void}, {}, true}, check));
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

void add_assertions(Compiler& compiler, bool has_game) {
  Compiler extended = compiler;
  if (!has_errors(extended.add_api_header({"<Assert>", kAssertDelegates, "_AssertHeader"})))
    compiler = extended;
  const std::string members =
      kAssertMembers + std::string(has_game ? stand_in::assert_members() : "");
  stand_in::add_struct(compiler, "Assert", members);
  stand_in::add_struct(compiler, stand_in::second_name("Assert"), members);
  if (has_game)
    stand_in::add_struct(compiler, stand_in::second_name("Play"), stand_in::play_members());
}

void add_names_for_playing(Compiler& compiler, const stand_in::Program& game) {
  stand_in::add_struct(compiler, "Play", stand_in::play_members());
  stand_in::add_room_names(compiler, game);
}

Assertions::Assertions(Engine& engine) {
  bind<Assert>(engine, "Assert");
  bind<AssertBySecondName>(engine, stand_in::second_name("Assert"));
}

template <typename Struct>
void Assertions::bind(Engine& engine, const std::string& name) {
  using Text = const NullableText&;
  for (const char* member : {"Null", "NotNull", "Same"})
    bind_pointer_assertion(engine, name, member);
  engine.bind_type<Struct>(name)
      .static_method("NotEqual", assert_not_equal<std::int32_t>)
      .static_method("NotEqual_", assert_not_equal<NullableText>)
      .static_method("NotEqual__", assert_not_equal<float>)
      .static_method("Contains", assert_contains)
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
