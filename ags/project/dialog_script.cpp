// Each line of a dialog becomes exactly one line of script, and indented lines are copied as they
// are, so the compiler's messages have the dialog's own lines and columns. Each entry point is a
// branch of one if-else chain, which the command that ends it closes.
#include "ags/project/dialog_script.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "ags/project/limits.h"
#include "ccscript/opcodes.h"
#include "compiler/base/limits.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/nearest_name.h"
#include "support/utf8.h"

namespace ccs::project {
namespace {

constexpr const char* kFileName = "__DialogScripts.asc";

// What an AGS 3 dialog's code can use. The numbers are those of AGS's engine: while a request runs,
// it notes in `stop_dialog_at_end` what the request wants to happen next.
constexpr std::string_view kAgs3Declarations = R"(#define DIALOG_NONE 0
#define DIALOG_RUNNING 1
#define DIALOG_STOP 2
#define DIALOG_NEWROOM 100
#define DIALOG_NEWTOPIC 12000
_tryimport function dialog_request(int request);
)";

constexpr std::string_view kRequestRunner = R"(int _after_request;
bool _request_leaves_dialog(int request) {
  game.stop_dialog_at_end = DIALOG_RUNNING;
  dialog_request(request);
  int wish = game.stop_dialog_at_end;
  game.stop_dialog_at_end = DIALOG_NONE;
  _after_request = RUN_DIALOG_STOP_DIALOG;
  if (wish >= DIALOG_NEWTOPIC) _after_request = wish - DIALOG_NEWTOPIC;
  else if (wish >= DIALOG_NEWROOM) player.ChangeRoom(wish - DIALOG_NEWROOM);
  return wish == DIALOG_STOP || wish >= DIALOG_NEWROOM;
}
)";

struct Command {
  // Its name and its arguments. Each is a number, but for a CHARACTER and, if wished, a DIALOG.
  std::string_view usage;
  std::string_view code;  // {0} and {1} are the arguments.

  constexpr std::string_view name() const { return usage.substr(0, usage.find(' ')); }
  constexpr bool ends_entry_point() const { return code.ends_with("}}"); }
};

// The space after a name is optional, so a name comes before any that it starts with.
constexpr std::array<Command, 7> kCommands = {{
    {"return", "return RUN_DIALOG_RETURN; }}"},
    {"stop", "return RUN_DIALOG_STOP_DIALOG; }}"},
    {"goto-previous", "return RUN_DIALOG_GOTO_PREVIOUS; }}"},
    {"goto-dialog DIALOG", "return {0}; }}"},
    {"option-off-forever OPTION", "this.SetOptionState({0}, eOptionOffForever);"},
    {"option-off OPTION", "this.SetOptionState({0}, eOptionOff);"},
    {"option-on OPTION", "this.SetOptionState({0}, eOptionOn);"},
}};

constexpr std::array<Command, 8> kAgs3Commands = {{
    {"add-inv ITEM", "player.AddInventory(inventory[{0}]);"},
    {"give-score POINTS", "GiveScore({0});"},
    {"lose-inv ITEM", "player.LoseInventory(inventory[{0}]);"},
    {"new-room ROOM", "player.ChangeRoom({0}); return RUN_DIALOG_STOP_DIALOG; }}"},
    {"play-sound SOUND", "PlaySound({0});"},
    {"run-script REQUEST", "if (_request_leaves_dialog({0})) return _after_request;"},
    {"set-globalint INDEX VALUE", "SetGlobalInt({0}, {1});"},
    {"set-speech-view CHARACTER VIEW", "{0}.SpeechView = {1};"},
}};

const Command* find_command(std::span<const Command> commands, std::string_view text) {
  const auto found = std::ranges::find_if(
      commands, [&](const Command& command) { return text.starts_with(command.name()); });
  return found == commands.end() ? nullptr : &*found;
}

// Removes the first piece from `text`, with the separator that ends it, and gives it.
std::string_view take_until(std::string_view& text, std::string_view separators) {
  const std::string_view piece = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

std::string_view take_word(std::string_view& text) {
  constexpr std::string_view kSeparators = " \t,";
  text.remove_prefix(std::min(text.find_first_not_of(kSeparators), text.size()));
  return take_until(text, kSeparators);
}

// The Editor counts no-break spaces as blanks here.
std::string_view trim(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  for (;;) {
    text = ascii::trim(text);
    if (text.starts_with(kNoBreakSpace)) {
      text.remove_prefix(kNoBreakSpace.size());
    } else if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(kNoBreakSpace.size());
    } else {
      return text;
    }
  }
}

// Escapes such as \n mean what they do in script.
std::string speech_literal(std::string_view speech) {
  std::string literal = "\"";
  bool escaped = false;
  for (const char c : speech.empty() ? "..." : speech) {
    if (c == '"' && !escaped) literal += '\\';
    literal += c;
    escaped = c == '\\' && !escaped;
  }
  return literal + (escaped ? "\\\"" : "\"");
}

std::string file_of(const Dialog& dialog) { return fmt::format("Dialog {}", dialog.id); }

// `part` lies within the place's line.
void underline(Place& place, std::string_view part) {
  place.column = 1 + utf8::count_characters({place.source_line.data(), part.data()});
  place.length = utf8::count_characters(part);
}

void quote_own_line(const Game& game, Place& place) {
  const auto dialog = std::ranges::find(game.dialogs, place.file, file_of);
  if (dialog == game.dialogs.end()) return;
  std::string_view rest = dialog->script;
  std::string_view line;
  for (std::uint32_t number = 0; number < place.line; ++number) line = take_until(rest, "\n");
  if (line == place.source_line) return;
  place.source_line = line;
  underline(place, trim(place.source_line));
}

// What a name in lower case stands for in script.
using Names = std::unordered_map<std::string, std::string>;

class Translator {
 public:
  Translator(const Game& game, Dialect dialect, Diagnostics& diagnostics)
      : game_(game), dialect_(dialect), diagnostics_(diagnostics) {
    for (const Item& character : game.characters) {
      if (character.name.empty()) continue;
      const std::string name = ascii::lower(character.name);
      characters_.emplace(name, character.name);
      if (name.starts_with('c')) characters_.emplace(name.substr(1), character.name);
    }
    for (const Dialog& dialog : game.dialogs) {
      dialogs_.emplace(ascii::lower(dialog.name), std::to_string(dialog.id));
    }
  }

  SourceFile translate() && {
    for (const Dialog& dialog : game_.dialogs) translate(dialog);
    std::string opening(dialect_ == Dialect::Ags3 ? kAgs3Declarations : "");
    if (runs_requests_) opening += kRequestRunner;
    const auto opening_lines = static_cast<std::uint32_t>(std::ranges::count(opening, '\n'));
    for (LineOrigin& origin : script_.origins) origin.first_line += opening_lines;
    script_.text.insert(0, opening);
    return std::move(script_);
  }

 private:
  // Each line of speech brings in the name of a function, which the project may make long.
  bool is_too_large() const { return script_.text.size() > compiler::kMaxFileSize; }

  void write(std::string_view line) {
    script_.text.append(line) += '\n';
    ++lines_written_;
  }

  void continue_as(std::uint32_t line) {
    script_.origins.push_back({lines_written_ + 1, place_.file, line});
  }

  void translate(const Dialog& dialog) {
    dialog_ = &dialog;
    place_ = {file_of(dialog)};
    entry_points_.clear();
    open_entry_.reset();

    write(fmt::format("#define this dialog[{}]", dialog.id));
    continue_as(1);
    // The assignment counts as a use, even in a dialog that has no entry points.
    write(fmt::format("function _run_dialog{}(int entryPoint) {{ int _entered; _entered = -1;",
                      dialog.id));
    continue_as(1);
    for (std::string_view rest = dialog.script; !rest.empty() && !is_too_large();) {
      ++place_.line;
      place_.source_line = take_until(rest, "\n");
      write(translate_line(place_.source_line));
    }
    continue_as(std::max(place_.line, 1U));
    write(fmt::format("{}return RUN_DIALOG_RETURN; }}", open_entry_ ? "} " : ""));
    write("#undef this");
  }

  // Commands are read in lower case. This finds a word of one in the line, as the author wrote it.
  std::string_view as_written(std::string_view word) const {
    const std::string_view line = place_.source_line;
    const std::size_t start = ascii::lower(line).find(ascii::lower(word));
    return start != std::string::npos && !word.empty() ? line.substr(start, word.size())
                                                       : trim(line);
  }

  // Underlines the culprit, or else the whole line. Gives the empty line of script that stands for
  // a wrong one.
  std::string complain(Problem problem, std::string message, std::string_view meant = {},
                       std::string_view culprit = {}) {
    if (++complaints_[problem] > compiler::kMaxReports) return {};
    underline(place_, as_written(culprit));
    diagnostics_.push_back(diagnose(problem, std::move(message), place_));
    if (!meant.empty()) {
      diagnostics_.back().notes.push_back({fmt::format("did you mean '{}'?", meant)});
    }
    return {};
  }

  std::string translate_line(std::string_view line) {
    const std::string_view text = trim(line.substr(0, line.find("//")));
    if (text.empty()) return {};
    if (line[0] == ' ' || line[0] == '\t') {
      if (open_entry_) return std::string(line);
      return complain(Problem::CodeOutsideEntryPoint,
                      "indented lines are script, which must come after an entry point such as "
                      "'@1' and before the command that ends it");
    }
    if (text[0] == '@') return entry_point(text);
    if (!open_entry_) {
      return complain(Problem::IgnoredDialogLine,
                      entry_points_.empty()
                          ? "this line is ignored, because it comes before the first entry point"
                          : "this line is ignored, because its entry point has already ended");
    }
    const std::size_t colon = text.find(':');
    if (colon == 0 || colon == std::string_view::npos) return command(text);
    return speech(trim(text.substr(0, colon)), trim(text.substr(colon + 1)));
  }

  std::string entry_point(std::string_view tag) {
    const std::optional<std::int32_t> number =
        tag.starts_with("@S") ? 0 : ascii::parse_number(trim(tag.substr(1)));
    const bool is_first = entry_points_.empty();
    const bool is_new = entry_points_.insert(number.value_or(-1)).second;
    if (!number) {
      complain(Problem::BadEntryPoint, "an entry point is '@S' or an option's number, as in '@1'");
    } else if (*number < 0 || *number > dialog_->option_count) {
      complain(Problem::BadEntryPoint, no_such_option(*number));
    } else if (!is_new) {
      complain(Problem::BadEntryPoint,
               fmt::format("the dialog already has the entry point '{}'", tag));
    }

    const std::int32_t entry = number.value_or(-1);
    const std::string branch = fmt::format("if (entryPoint == {0}) {{ _entered = {0};", entry);
    const std::optional<std::int32_t> previous = std::exchange(open_entry_, entry);
    if (!previous) return is_first ? branch : "else " + branch;
    // An entry point that was not ended runs on into this one. That is arranged outside its block,
    // where the compiler cannot find it unreachable after a `return` in script.
    return fmt::format("}} if (_entered == {}) entryPoint = {}; {}", *previous, entry, branch);
  }

  std::string no_such_option(std::int32_t number) const {
    return fmt::format("the dialog has no option {}; it has {} in all", number,
                       dialog_->option_count);
  }

  std::string speech(std::string_view speaker, std::string_view text) {
    const std::string literal = speech_literal(text);
    const std::string who = ascii::lower(speaker);
    if (who == "narrator") return fmt::format("{}({});", game_.narrate_function, literal);
    const std::string character =
        who == "player" ? who : look_up(characters_, speaker, Problem::UnknownSpeaker, "character");
    if (character.empty()) return {};
    return fmt::format("{}.{}({});", character, game_.say_function, literal);
  }

  std::string look_up(const Names& names, std::string_view name, Problem problem,
                      std::string_view kind) {
    const std::string key = ascii::lower(name);
    if (const auto found = names.find(key); found != names.end()) return found->second;
    NearestName nearest(key);
    if (diagnostics_.size() < kMaxHints) {
      for (const auto& known : names) nearest.consider(known.first);
    }
    return complain(problem, fmt::format("the game has no {} '{}'", kind, as_written(name)),
                    nearest.best(), name);
  }

  std::string command(std::string_view written) {
    std::string text = ascii::lower(written);
    std::erase(text, ';');  // Old dialogs end commands with one.
    const Command* old = find_command(kAgs3Commands, text);
    const Command* found = old != nullptr ? old : find_command(kCommands, text);
    if (found == nullptr) return unknown_command(text);

    std::string code;
    if (old != nullptr && dialect_ == Dialect::Ags4) {
      complain(
          Problem::UnknownDialogCommand,
          fmt::format("AGS 4 has no '{}'; write an indented line of script instead", old->name()));
    } else {
      code = expand(*found, text);
    }
    if (!found->ends_entry_point()) return code;
    open_entry_.reset();
    return code.empty() ? "}" : code;
  }

  std::string unknown_command(std::string_view text) {
    const std::string_view name = take_word(text);
    NearestName nearest(name);
    for (const Command& known : kCommands) nearest.consider(known.name());
    if (dialect_ == Dialect::Ags3) {
      for (const Command& known : kAgs3Commands) nearest.consider(known.name());
    }
    return complain(Problem::UnknownDialogCommand,
                    fmt::format("'{}' is not a dialog command; speech needs 'who:' before it, and "
                                "script must be indented",
                                as_written(name)),
                    nearest.best(), name);
  }

  std::string expand(const Command& command, std::string_view text) {
    std::string_view kinds = command.usage.substr(command.name().size());
    text.remove_prefix(command.name().size());
    std::array<std::string, 2> values;
    for (std::string& value : values) {
      if (kinds.empty()) break;
      value = argument(command, take_word(kinds), take_word(text));
      if (value.empty()) return {};
    }
    if (!take_word(text).empty()) return wrong_usage(command);
    runs_requests_ = runs_requests_ || command.name() == "run-script";
    return fmt::format(fmt::runtime(command.code), values[0], values[1]);
  }

  std::string argument(const Command& command, std::string_view kind, std::string_view word) {
    if (word.empty()) return wrong_usage(command);
    const std::optional<std::int32_t> number = ascii::parse_number(word);
    if (kind == "CHARACTER") {
      return look_up(characters_, word, Problem::BadDialogArgument, "character");
    }
    if (kind == "DIALOG" && !number) {
      return look_up(dialogs_, word, Problem::BadDialogArgument, "dialog");
    }
    if (!number || *number < 0) return wrong_usage(command);
    if (kind == "OPTION" && (*number < 1 || *number > dialog_->option_count)) {
      return complain(Problem::BadDialogArgument, no_such_option(*number));
    }
    return std::to_string(*number);
  }

  std::string wrong_usage(const Command& command) {
    return complain(Problem::BadDialogArgument,
                    fmt::format("this command is written '{}'", command.usage));
  }

  const Game& game_;
  Dialect dialect_;
  Diagnostics& diagnostics_;
  Names characters_;
  Names dialogs_;

  SourceFile script_{kFileName, "", kFileName};
  std::uint32_t lines_written_ = 0;
  bool runs_requests_ = false;
  std::unordered_map<Problem, std::size_t> complaints_;

  // Of the dialog being translated.
  const Dialog* dialog_ = nullptr;
  Place place_;
  std::unordered_set<std::int32_t> entry_points_;
  std::optional<std::int32_t> open_entry_;  // The entry point that has begun and not ended.
};

}  // namespace

SourceFile dialog_script(const Game& game, Dialect dialect, Diagnostics& diagnostics) {
  return Translator(game, dialect, diagnostics).translate();
}

void quote_dialog_lines(const Game& game, Diagnostic& diagnostic) {
  quote_own_line(game, diagnostic.place);
  for (Note& note : diagnostic.notes) quote_own_line(game, note.place);
}

// Added to the object, not to the text, where it would confuse the errors of an unfinished script.
void supply_dialog_request(Script& global_script) {
  const auto is_request = [](const std::string& name) {
    return name.starts_with("dialog_request$");
  };
  if (std::ranges::any_of(global_script.exports, is_request)) return;

  std::vector<std::int32_t>& code = global_script.code;
  global_script.exports.emplace_back("dialog_request$1");
  global_script.export_addr.push_back(
      export_address(ExportKind::Function, static_cast<std::uint32_t>(code.size())));
  code.insert(code.end(),
              {static_cast<std::int32_t>(Opcode::LitToReg), static_cast<std::int32_t>(Register::AX),
               0, static_cast<std::int32_t>(Opcode::Ret)});
}

}  // namespace ccs::project
