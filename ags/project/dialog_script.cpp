// Each line of a dialog becomes exactly one line of script, and indented lines are copied as they
// are, so the compiler's messages have the dialog's own lines and columns. Each entry point is a
// branch of one if-else chain, which the command that ends it closes.
//
// Indented lines can put any generated line under an `if`, or into a comment. So each has the same
// statements and braces as the Editor's, and is translated whatever lies around it.
#include "ags/project/dialog_script.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "ags/project/dialog_commands.h"
#include "ags/project/dialog_lines.h"
#include "ags/project/limits.h"
#include "ags/project/script_lines.h"
#include "ccscript/opcodes.h"
#include "compiler/base/limits.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/nearest_name.h"
#include "support/utf8.h"
#include "support/warning_filter.h"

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

constexpr std::string_view kRequestRunner = R"(int __after_request;
int _run_dialog_request(int request) {
  game.stop_dialog_at_end = DIALOG_RUNNING;
  dialog_request(request);
  int wish = game.stop_dialog_at_end;
  game.stop_dialog_at_end = DIALOG_NONE;
  if (wish >= DIALOG_NEWTOPIC) return wish - DIALOG_NEWTOPIC;
  if (wish >= DIALOG_NEWROOM) player.ChangeRoom(wish - DIALOG_NEWROOM);
  else if (wish != DIALOG_STOP) return RUN_DIALOG_RETURN;
  return RUN_DIALOG_STOP_DIALOG;
}
)";

// Removes the first line from `text`, and gives it without its end.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

// Escapes such as \n mean what they do in script. The Editor escapes a quote that is escaped
// already, and leaves a last backslash to escape the closing quote.
std::string speech_literal(std::string_view speech, bool as_in_editor = false) {
  std::string literal = "\"";
  bool escaped = false;
  for (const char c : speech.empty() ? "..." : speech) {
    if (c == '"' && !escaped) literal += '\\';
    literal += c;
    escaped = c == '\\' && !escaped && !as_in_editor;
  }
  return literal + (escaped ? "\\\"" : "\"");
}

std::optional<std::int32_t> entry_number(std::string_view tag) {
  if (tag.starts_with("@S")) return 0;
  std::string_view number = trim(tag.substr(1));
  if (number.starts_with('+') && !number.starts_with("+-")) number.remove_prefix(1);
  return ascii::parse_number(number);
}

// `part` lies within the place's line.
void underline(Place& place, std::string_view part) {
  place.column = 1 + utf8::count_characters({place.source_line.data(), part.data()});
  place.length = utf8::count_characters(part);
}

void quote_own_line(const Game& game, Place& place) {
  const Dialog* dialog = dialog_at(game, place);
  if (dialog == nullptr) return;
  std::string_view rest = dialog->script;
  std::string_view line;
  for (std::uint32_t number = 0; number < place.line; ++number) line = take_line(rest);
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
    if (dialect_ == Dialect::Ags3 &&
        script_.text.find("_run_dialog_request") != std::string::npos) {
      opening += kRequestRunner;
    }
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
    written_.read(line);
    ++lines_written_;
  }

  void continue_as(std::uint32_t line) {
    script_.origins.push_back({lines_written_ + 1, place_.file, line});
  }

  void translate(const Dialog& dialog) {
    dialog_ = &dialog;
    place_ = {file_of(dialog)};
    entry_points_.clear();
    is_entry_open_ = false;
    ignored_.emplace(dialog.script);

    write(fmt::format("#define this dialog[{}]", dialog.id));
    continue_as(1);
    write(fmt::format("function _run_dialog{}(int entryPoint) {{", dialog.id));
    continue_as(1);
    for (std::string_view rest = dialog.script; !rest.empty() && !is_too_large();) {
      ++place_.line;
      offset_ = dialog.script.size() - rest.size();
      place_.source_line = take_line(rest);
      write(translate_line(place_.source_line));
    }
    continue_as(std::max(place_.line, 1U));
    write(fmt::format("{}return RUN_DIALOG_RETURN; }}", is_entry_open_ ? "} " : ""));
    write("#undef this");
  }

  // Commands are read in lower case. This finds a word of one in the line, as the author wrote it.
  std::string_view as_written(std::string_view word) const {
    const std::string_view line = place_.source_line;
    const std::size_t start = ascii::lower(line).find(ascii::lower(word));
    return start != std::string::npos && !word.empty() ? line.substr(start, word.size())
                                                       : trim(line);
  }

  // Underlines the culprit, or else the whole line.
  void report(Problem problem, std::string message, std::string hint, std::string_view culprit) {
    const std::string_view id = id_of(problem);
    const bool is_ignored = ignored_->cover_line(id, offset_) || !ignored_->for_file(id).empty();
    if (is_ignored && severity_of(problem) == Severity::Warning) return;
    if (++complaints_[problem] > compiler::kMaxReports) return;
    underline(place_, as_written(culprit));
    diagnostics_.push_back(diagnose(problem, std::move(message), place_));
    if (!hint.empty()) diagnostics_.back().notes.push_back({std::move(hint)});
  }

  // Gives the empty line of script that stands for a wrong one.
  std::string complain(Problem problem, std::string message, std::string_view meant = {},
                       std::string_view culprit = {}) {
    report(problem, std::move(message),
           meant.empty() ? "" : fmt::format("did you mean '{}'?", meant), culprit);
    return {};
  }

  void not_in_ags(std::string_view what, std::string portable, std::string_view culprit = {}) {
    report(Problem::NotInAgs, fmt::format("the AGS Editor refuses {}", what), std::move(portable),
           culprit);
  }

  std::string translate_line(std::string_view line) {
    const bool is_indented = line.starts_with(' ') || line.starts_with('\t');
    if (is_indented && !trim(line).empty()) return script_line(line);
    const std::string_view comment = line.substr(std::min(line.find("//"), line.size()));
    std::string code = dialog_line(trim(line.substr(0, line.size() - comment.size())));
    // The compiler is to see those that turn its warnings off.
    if (comment.find("ccs-ignore") != std::string_view::npos && !written_.is_in_comment())
      code += comment;
    return code;
  }

  std::string script_line(std::string_view line) {
    if (is_entry_open_) {
      check_this(line);
      return std::string(line);
    }
    if (trim(line).starts_with("//")) {
      not_in_ags("an indented comment outside an entry point", "start the line with its '//'");
      return std::string(line);
    }
    return complain(Problem::CodeOutsideEntryPoint,
                    "indented lines are script, which must come after an entry point such as "
                    "'@1' and before the command that ends it");
  }

  // To tell whether `this` is in a string, the Editor counts the quotes that follow no backslash.
  void check_this(std::string_view line) {
    constexpr std::string_view kThis = "this";
    if (written_.is_in_conditional() || line.find(kThis) == std::string_view::npos) return;
    const std::vector<ScriptLines::Part> parts = written_.peek(line).parts;
    bool seems_text = false;
    for (std::size_t at = 1; at < line.size(); ++at) {
      if (line[at] == '"' && line[at - 1] != '\\') seems_text = !seems_text;
      const std::string_view rest = line.substr(at);
      if (!rest.starts_with(kThis) || ascii::is_word(line[at - 1])) continue;
      if (rest.size() > kThis.size() && ascii::is_word(rest[kThis.size()])) continue;
      if (parts[at] == ScriptLines::Part::Code && seems_text) {
        return not_in_ags("'this' here, as the quotes before it make it look like text",
                          "move it to a line of its own");
      }
      if (parts[at] == ScriptLines::Part::Literal && !seems_text) {
        return report(Problem::WrongInAgs,
                      fmt::format("the AGS Editor miscounts the quotes of this line, and changes "
                                  "the word 'this' in its text to 'dialog[{}]'",
                                  dialog_->id),
                      "move that text to a line of its own", {});
      }
    }
  }

  std::string dialog_line(std::string_view text) {
    if (text.empty()) return {};
    if (text[0] == '@') return entry_point(text);
    if (!is_entry_open_) {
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
    const std::optional<std::int32_t> number = entry_number(tag);
    const bool is_first = entry_points_.empty();
    const bool is_new = entry_points_.insert(number.value_or(-1)).second;
    if (!number) {
      complain(Problem::BadEntryPoint, "an entry point is '@S' or an option's number, as in '@1'");
    } else if (*number < 0 || *number > dialog_->option_count) {
      complain(Problem::BadEntryPoint, no_such_option(*number));
    } else if (!is_new) {
      complain(Problem::BadEntryPoint,
               fmt::format("the dialog already has the entry point '{}'", tag));
    } else if (tag[1] != 'S' && utf8::count_characters(tag) != tag.size()) {
      not_in_ags("this kind of space in an entry point", fmt::format("write '@{}'", *number));
    }

    const std::int32_t entry = number.value_or(-1);
    const std::string branch = fmt::format("if (entryPoint == {}) {{", entry);
    if (!std::exchange(is_entry_open_, true)) return is_first ? branch : "else " + branch;
    // An entry point that was not ended runs on into this one, unless its script has returned.
    return fmt::format("entryPoint = {}; }} {} // ccs-ignore: {} ", entry, branch,
                       id_of(Problem::UnreachableCode));
  }

  std::string no_such_option(std::int32_t number) const {
    return fmt::format("the dialog has no option {}; it has {} in all", number,
                       dialog_->option_count);
  }

  std::string speech(std::string_view speaker, std::string_view text) {
    const std::string literal = speech_literal(text);
    check_backslashes(text, literal);
    const std::string who = ascii::lower(speaker);
    if (who == "narrator") return fmt::format("{}({});", game_.narrate_function, literal);
    const std::string character =
        who == "player" ? who : look_up(characters_, speaker, Problem::UnknownSpeaker, "character");
    if (character.empty()) return {};
    return fmt::format("{}.{}({});", character, game_.say_function, literal);
  }

  // A line that is not compiled does no harm, unless it leaves a quote open outside a comment.
  void check_backslashes(std::string_view speech, const std::string& literal) {
    const std::string editors = speech_literal(speech, true);
    if (editors == literal) return;
    const bool is_hidden = written_.is_in_comment() || written_.is_in_conditional();
    if (is_hidden && !written_.peek(editors).leaves_literal_open) return;
    if (literal.starts_with(editors.substr(0, editors.size() - 1))) {
      not_in_ags("a backslash at the end of speech", "write two, which are shown as one");
    } else {
      not_in_ags("a backslash before a quote in speech", "write the quote alone", "\\\"");
    }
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
    const DialogCommand* found = find_command(text);
    if (found == nullptr) return unknown_command(text);

    std::string code;
    if (!found->is_in_ags4 && dialect_ == Dialect::Ags4) {
      complain(Problem::UnknownDialogCommand,
               fmt::format("AGS 4 has no '{}'; write an indented line of script instead",
                           found->name()));
    } else {
      code = expand(*found, std::string_view(text).substr(found->name().size()));
    }
    if (!found->ends_entry_point()) return code;
    is_entry_open_ = false;
    return code.empty() ? "}" : code;
  }

  std::string unknown_command(std::string_view text) {
    const std::vector<std::string_view> words = split_words(text);
    const std::string_view name = words.empty() ? "" : words.front();
    NearestName nearest(name);
    for (const DialogCommand& known : dialog_commands()) {
      if (known.is_in_ags4 || dialect_ == Dialect::Ags3) nearest.consider(known.name());
    }
    return complain(Problem::UnknownDialogCommand,
                    fmt::format("'{}' is not a dialog command; speech needs 'who:' before it, and "
                                "script must be indented",
                                as_written(name)),
                    nearest.best(), name);
  }

  // `text` follows the command's name.
  std::string expand(const DialogCommand& command, std::string_view text) {
    const auto in_editor = arguments_in_editor(command, text);
    const std::vector<std::string_view> words = in_editor ? *in_editor : split_words(text);
    const std::vector<std::string_view> parameters = command.parameters();
    if (words.size() != parameters.size()) return wrong_usage(command);
    std::array<std::string, 2> values;
    std::string portable(command.name());
    for (std::size_t i = 0; i < words.size(); ++i) {
      values[i] = argument(command, parameters[i], words[i]);
      if (values[i].empty()) return {};
      portable.append(" ").append(as_written(words[i]));
    }
    if (!in_editor) {
      not_in_ags("a space or comma of this command", fmt::format("write '{}'", portable));
    }
    return fmt::format(fmt::runtime(command.code), values[0], values[1]);
  }

  std::string argument(const DialogCommand& command, std::string_view kind, std::string_view word) {
    const std::optional<std::int32_t> number = ascii::parse_number(word);
    if (kind == "CHARACTER") {
      return look_up(characters_, word, Problem::BadDialogArgument, "character");
    }
    if (kind == "DIALOG" && !number) {
      return look_up(dialogs_, word, Problem::BadDialogArgument, "dialog");
    }
    if (!number || word.starts_with('-')) return wrong_usage(command);
    if (kind == "OPTION" && (*number < 1 || *number > dialog_->option_count)) {
      return complain(Problem::BadDialogArgument, no_such_option(*number));
    }
    return std::to_string(*number);
  }

  std::string wrong_usage(const DialogCommand& command) {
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
  ScriptLines written_;
  std::unordered_map<Problem, std::size_t> complaints_;

  // Of the dialog being translated.
  const Dialog* dialog_ = nullptr;
  Place place_;
  std::unordered_set<std::int32_t> entry_points_;
  bool is_entry_open_ = false;  // An entry point has begun and not ended.
  std::optional<IgnoreComments> ignored_;
  std::size_t offset_ = 0;  // Of the line, in the dialog.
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
