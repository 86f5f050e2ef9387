// The commands of the dialog language, and how their arguments are written.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace ccs::project {

struct DialogCommand {
  // Its name and its arguments. Each is a number, but for a CHARACTER and, if wished, a DIALOG.
  std::string_view usage;
  std::string_view code;  // {0} and {1} are the arguments.
  bool is_in_ags4 = true;

  constexpr std::string_view name() const { return usage.substr(0, usage.find(' ')); }
  constexpr bool ends_entry_point() const { return code.ends_with("}}"); }
  // The words of `usage` after the name.
  std::vector<std::string_view> parameters() const;
};

std::span<const DialogCommand> dialog_commands();

// The command that a text in lower case starts with, or null.
const DialogCommand* find_command(std::string_view text);

// The arguments in what follows a command's name, if the Editor accepts them.
std::optional<std::vector<std::string_view>> arguments_in_editor(const DialogCommand& command,
                                                                 std::string_view text);

// The words between commas and white space.
std::vector<std::string_view> split_words(std::string_view text);

}  // namespace ccs::project
