// A command adds its options to a CLI::App, and then runs. command_line.cpp parses the arguments,
// and describe/ makes the man pages and the shells' completions from the same App.
#pragma once

#include <CLI/App.hpp>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/cli/console.h"

namespace ccs::tools {

// Options whose bad values get a better message than CLI11's.
CLI::Option* add_number(CLI::App& app, const char* names, std::optional<std::uint32_t>& value,
                        const char* help, std::uint32_t least = 0,
                        std::uint32_t greatest = UINT32_MAX);
CLI::Option* add_seconds(CLI::App& app, const char* names, std::chrono::nanoseconds& value,
                         const char* help);
CLI::Option* add_choice(CLI::App& app, const char* names, const std::vector<std::string>& choices,
                        std::string& value, const char* help);

class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(CLI::App& app) = 0;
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

// An App with --help and --version, and a subcommand for each of `commands`, still without options.
std::unique_ptr<CLI::App> make_app(const char* name, const char* summary,
                                   std::span<const CommandInfo> commands);

// Makes the command, and adds its options to `app`, after --diagnostics, which is bound to
// `format`.
std::unique_ptr<Command> declare_command(const CommandInfo& info, CLI::App& app,
                                         std::string& format);

// "-o" and "--output". An operand has none.
std::vector<std::string> spellings_of(const CLI::Option& option);

inline bool is_flag(const CLI::Option& option) { return option.get_items_expected_max() == 0; }

// The `main` of a program. With `commands`, its first argument picks one of them, and `program`
// gives only a name and a summary.
int run_program(const CommandInfo& program, std::span<const CommandInfo> commands, int argc,
                const char* const* argv);
// The same for arguments without the program's name. The supervisor may be null.
int run_arguments(const CommandInfo& program, std::span<const CommandInfo> commands,
                  std::vector<std::string> arguments, Supervisor* supervisor);

}  // namespace ccs::tools
