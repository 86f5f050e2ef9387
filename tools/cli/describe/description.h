// A program's commands and options, and the files that explain them to `man` and to the shells.
// All text is escaped, so help may hold any character.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/cli/command.h"

namespace ccs::tools {

// A program with the options of all its commands. The arguments are those of run_program.
struct Description {
  Description(const CommandInfo& program, std::span<const CommandInfo> infos)
      : app(make_app(program.name, program.summary, infos)) {
    if (infos.empty()) commands.push_back(declare_command(program, *app, format));
    for (const CommandInfo& info : infos) {
      commands.push_back(declare_command(info, *app->get_subcommand(info.name), format));
    }
  }

  std::unique_ptr<CLI::App> app;
  // The options are bound to these.
  std::vector<std::unique_ptr<Command>> commands;
  std::string format;
};

inline std::vector<const CLI::App*> commands_of(const CLI::App& program) {
  return program.get_subcommands({});
}

// What stands for the value in --help.
inline std::string placeholder_of(const CLI::Option& option) {
  return option.get_positional() ? option.get_name() : option.get_type_name();
}

inline bool takes_many(const CLI::Option& operand) { return operand.get_items_expected_max() > 1; }

std::string man_page(const CLI::App& program);
std::string bash_completion(const CLI::App& program);
std::string zsh_completion(const CLI::App& program);
std::string fish_completion(const CLI::App& program);

}  // namespace ccs::tools
