#include "ags/project/dialog_commands.h"

#include <algorithm>
#include <array>

#include "ags/project/dialog_lines.h"
#include "support/ascii.h"

namespace ccs::project {
namespace {

// The space after a name is optional, so a name comes before any that it starts with. Each has as
// many statements as in the Editor, since an `if` on the line before governs only the first.
constexpr auto kDialogCommands = std::to_array<DialogCommand>({
    {"return", "return RUN_DIALOG_RETURN; }}"},
    {"stop", "return RUN_DIALOG_STOP_DIALOG; }}"},
    {"goto-previous", "return RUN_DIALOG_GOTO_PREVIOUS; }}"},
    {"goto-dialog DIALOG", "return {0}; }}"},
    {"option-off-forever OPTION", "this.SetOptionState({0}, eOptionOffForever);"},
    {"option-off OPTION", "this.SetOptionState({0}, eOptionOff);"},
    {"option-on OPTION", "this.SetOptionState({0}, eOptionOn);"},

    {"add-inv ITEM", "player.AddInventory(inventory[{0}]);", false},
    {"give-score POINTS", "GiveScore({0});", false},
    {"lose-inv ITEM", "player.LoseInventory(inventory[{0}]);", false},
    {"new-room ROOM", "player.ChangeRoom({0}); return RUN_DIALOG_STOP_DIALOG; }}", false},
    {"play-sound SOUND", "PlaySound({0});", false},
    {"run-script REQUEST",
     "__after_request = _run_dialog_request({0}); "
     "if (__after_request != RUN_DIALOG_RETURN) return __after_request;",
     false},
    {"set-globalint INDEX VALUE", "SetGlobalInt({0}, {1});", false},
    {"set-speech-view CHARACTER VIEW", "{0}.SpeechView = {1};", false},
});

// Removes the longest start of the text that can be an argument of this kind, and gives it.
std::string_view take_argument(std::string_view& text, std::string_view parameter) {
  const bool is_name = parameter == "CHARACTER" || parameter == "DIALOG";
  const auto end = std::ranges::find_if_not(text, is_name ? ascii::is_word : ascii::is_digit);
  const std::string_view argument(text.begin(), end);
  text.remove_prefix(argument.size());
  return argument;
}

}  // namespace

std::vector<std::string_view> DialogCommand::parameters() const {
  return split_words(usage.substr(name().size()));
}

std::span<const DialogCommand> dialog_commands() { return kDialogCommands; }

const DialogCommand* find_command(std::string_view text) {
  const auto* const found = std::ranges::find_if(
      kDialogCommands, [&](const DialogCommand& known) { return text.starts_with(known.name()); });
  return found == kDialogCommands.end() ? nullptr : &*found;
}

std::optional<std::vector<std::string_view>> arguments_in_editor(const DialogCommand& command,
                                                                 std::string_view text) {
  std::vector<std::string_view> arguments;
  for (const std::string_view parameter : command.parameters()) {
    if (!arguments.empty() && text.empty()) {
      // Nothing need lie between two arguments. The second is then the last digit.
      text = arguments[0].substr(arguments[0].size() - 1);
      arguments[0].remove_suffix(1);
    } else if (!arguments.empty() && text.starts_with(',')) {
      text.remove_prefix(1);
    }
    text = trim_start(text);
    arguments.push_back(take_argument(text, parameter));
    if (arguments.front().empty() || arguments.back().empty()) return std::nullopt;
  }
  return text.empty() ? std::optional(arguments) : std::nullopt;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  while (!(text = trim_start(text)).empty()) {
    std::size_t end = 0;
    const auto is_in_word = [](std::string_view rest) {
      return !rest.empty() && rest[0] != ',' && trim_start(rest).size() == rest.size();
    };
    while (is_in_word(text.substr(end))) ++end;
    if (end > 0) words.push_back(text.substr(0, end));
    text.remove_prefix(std::max<std::size_t>(end, 1));
  }
  return words;
}

}  // namespace ccs::project
