// A command declares its options in a table, and then runs. command_line.cpp parses arguments by
// that table, and describe/ makes the man pages and the shells' completions from it.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/console.h"

namespace ccs::tools {

struct Option {
  // An operand is an argument that is not an option.
  enum class Kind { Flag, Text, Number, Choice, Operand, Operands };

  bool is_operand() const { return kind == Kind::Operand || kind == Kind::Operands; }

  Kind kind;
  std::string names;        // A list such as "-o,--output", or an operand's placeholder.
  std::string placeholder;  // Stands for the value in --help.
  std::string help;
  // Takes each value that is given. Throws a Failure for a bad one, or an Answer.
  std::function<void(const std::string&)> store{};
  std::vector<std::string> choices{};
  bool is_required = false;
  std::string heading = "Options";
};

// Thrown to end the program with a text on standard output, in place of running a command.
struct Answer {
  std::string text;
};

// Adds options to a table, and binds them to variables, which keep their values if the option is
// not given.
class Options {
 public:
  Options(std::vector<Option>& table, std::string heading)
      : table_(&table), heading_(std::move(heading)) {}

  // For options that --help lists under another heading.
  Options under(std::string heading) const { return {*table_, std::move(heading)}; }

  void flag(const char* names, bool& value, const char* help) const;
  void text(const char* names, const char* placeholder, std::string& value, const char* help) const;
  void number(const char* names, std::optional<std::uint32_t>& value, const char* help,
              std::uint32_t least = 0, std::uint32_t greatest = UINT32_MAX) const;
  // Not negative, and perhaps with a fraction.
  void seconds(const char* names, std::chrono::nanoseconds& value, const char* help) const;
  void choice(const char* names, const std::vector<std::string>& choices, std::string& value,
              const char* help) const;
  // An option that can be given many times, with one value each.
  void list(const char* names, const char* placeholder, std::vector<std::string>& values,
            const char* help) const;

  // The arguments that are not options: exactly one, at least one, or any number.
  void operand(const char* placeholder, std::string& value, const char* help) const;
  void operands(const char* placeholder, std::vector<std::string>& values, const char* help) const;
  void optional_operands(const char* placeholder, std::vector<std::string>& values,
                         const char* help) const;

  // An option that prints the text and ends the program, as --version does.
  void answer(const char* names, const std::string& text, const char* help) const;

 private:
  void add(Option option) const;

  std::vector<Option>* table_;
  std::string heading_;
};

class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(const Options& options) = 0;
  // May throw a Failure.
  virtual ExitStatus run(Console& console) = 0;
};

template <typename T>
std::unique_ptr<Command> make_command() {
  return std::make_unique<T>();
}

struct CommandInfo {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make)();
  const char* details = "";  // Ends the --help.
};

// What every command has, and what every program has.
Option help_option();
Option version_option(std::string_view program);

// --diagnostics, which is bound to `format`, and what the command declares.
std::vector<Option> options_of(Command& command, std::string& format);

// The `main` of a program that is one command, and of a program whose first argument picks one.
int run_program(const CommandInfo& program, int argc, const char* const* argv);
int run_program(const char* name, const char* summary, std::span<const CommandInfo> commands,
                int argc, const char* const* argv);

}  // namespace ccs::tools
