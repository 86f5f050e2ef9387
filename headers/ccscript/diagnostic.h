// Errors and warnings, as data. The compiler, the linker and the VM all report in this form, and
// printing is a separate step. docs/diagnostics.md lists the ids.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace ccs {

enum class Severity { Warning, Error };

// Where something is. Lines and columns count from 1, columns in characters; 0 means unknown.
struct Place {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t length = 0;   // Characters to underline, from `column` on.
  std::string source_line{};  // The whole line as UTF-8, if the source is available.
};

// A related place, or a hint such as "did you mean".
struct Note {
  std::string message;
  Place place{};
};

// A variable of a StackFrame, for people to read.
struct FrameVariable {
  std::string name;
  std::string type;
  std::string value;
};

// One script function that was running when an error was raised.
struct StackFrame {
  std::string function;
  std::string file;
  std::uint32_t line = 0;
  // A long stack is shortened: this many calls lie between this frame and the next one listed.
  std::uint32_t omitted_callers = 0;
  std::vector<FrameVariable> variables{};  // Only if a hook has added them: see debugging.h.
};

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string id;  // Stable between releases, as in "undeclared-name"; `message` is not.
  std::string message;
  Place place{};
  std::vector<Note> notes{};
  std::vector<StackFrame> stack{};  // Innermost call first. Only script errors have one.
};

using Diagnostics = std::vector<Diagnostic>;

enum class TextStyle { Plain, Coloured };

// "file:line:column: error[id]: message", the source line with a caret, the notes and the call
// stack. Every line ends in a newline.
std::string to_text(const Diagnostic& diagnostic, TextStyle style = TextStyle::Plain);

// Errors as an exception, for where there is no Result to hold them. what() is their text.
class Error : public std::runtime_error {
 public:
  // `errors` must not be empty.
  explicit Error(Diagnostics errors);

  const Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  Diagnostics diagnostics_;
};

template <typename T>
class Result;

// Success, or the errors that prevented it.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Diagnostics errors);
  Result(Diagnostic error) : Result(Diagnostics{std::move(error)}) {}

  explicit operator bool() const { return diagnostics_ == nullptr; }
  // Throws Error unless this is a success.
  void check() const {
    if (!*this) raise();
  }
  const Diagnostics& diagnostics() const;

 private:
  template <typename T>
  friend class Result;

  [[noreturn]] void raise() const;

  // Null if there are none, so that a call that succeeds pays nothing for them.
  std::shared_ptr<const Diagnostics> diagnostics_;
};

// A value, or the errors that prevented it. Warnings can come with either.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(T value, Diagnostics warnings) : value_(std::move(value)), status_(std::move(warnings)) {}
  Result(Diagnostics errors) : status_(std::move(errors)) {}
  Result(Diagnostic error) : status_(std::move(error)) {}

  explicit operator bool() const { return value_.has_value(); }

  // check(), * and -> throw Error if there is no value.
  void check() const {
    if (!value_) status_.raise();
  }
  T& operator*() & { return check(), *value_; }
  const T& operator*() const& { return check(), *value_; }
  T operator*() && { return check(), *std::move(value_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }

  const Diagnostics& diagnostics() const { return status_.diagnostics(); }

 private:
  std::optional<T> value_;
  Result<void> status_;
};

}  // namespace ccs
