// A command declares its options, and then runs. Only command.cpp includes CLI11, which is slow to
// compile, and a program declares the options of only the command that was asked for.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/console.h"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's name.
class App;
}

namespace ccs::tools {

// Binds options to variables, which keep their values if the option is not given. `names` is a list
// such as "-o,--output", and `placeholder` stands for the value in --help.
class Options {
 public:
  Options(CLI::App& app, std::string heading) : app_(&app), heading_(std::move(heading)) {}

  // For options that --help lists under another heading.
  Options under(std::string heading) const { return {*app_, std::move(heading)}; }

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
  CLI::App* app_;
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

// The `main` of a program that is one command, and of a program whose first argument picks one.
// Both add --help, --version and --diagnostics.
int run_program(const CommandInfo& program, int argc, const char* const* argv);
int run_program(const char* name, const char* summary, std::span<const CommandInfo> commands,
                int argc, const char* const* argv);

}  // namespace ccs::tools
