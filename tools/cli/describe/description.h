// A program's commands and options, and the files that explain them to `man` and to the shells.
// All text is escaped, so help may hold any character.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/cli/command.h"

namespace ccs::tools {

// Of a program, or of one of its commands.
struct Description {
  std::string name;
  std::string summary;
  std::string details{};
  std::vector<Option> options{};
  std::vector<Description> commands{};
};

// `program` is one command, or only the name and summary of a program that has `commands`.
Description describe(const CommandInfo& program, std::span<const CommandInfo> commands = {});

// "-o" and "--output" of "-o,--output". An operand has none.
std::vector<std::string> spellings_of(const Option& option);

std::string man_page(const Description& program);
std::string bash_completion(const Description& program);
std::string zsh_completion(const Description& program);
std::string fish_completion(const Description& program);

}  // namespace ccs::tools
