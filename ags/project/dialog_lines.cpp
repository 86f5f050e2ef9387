#include "ags/project/dialog_lines.h"

#include <algorithm>
#include <array>

#include "support/ascii.h"

namespace ccs::project {
namespace {

constexpr std::string_view kDialogPrefix = "Dialog ";

constexpr auto kWhiteSpace = std::to_array<std::string_view>(
    {" ",      "\t",     "\n",     "\v",     "\f",     "\r",     "\xC2\x85", "\u00A0", "\u1680",
     "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006",   "\u2007", "\u2008",
     "\u2009", "\u200A", "\u2028", "\u2029", "\u202F", "\u205F", "\u3000"});

// Of the first kind of white space that passes the test, or 0.
std::size_t size_of_space(auto test) {
  const auto* const space = std::ranges::find_if(kWhiteSpace, test);
  return space != kWhiteSpace.end() ? space->size() : 0;
}

}  // namespace

std::string file_of(const Dialog& dialog) {
  return std::string(kDialogPrefix) + std::to_string(dialog.id);
}

const Dialog* dialog_at(const Game& game, const Place& place) {
  if (!place.file.starts_with(kDialogPrefix)) return nullptr;
  const auto id = ascii::parse_number(place.file.substr(kDialogPrefix.size()));
  const auto dialog = id ? std::ranges::find(game.dialogs, *id, &Dialog::id) : game.dialogs.end();
  return dialog != game.dialogs.end() ? &*dialog : nullptr;
}

void add_place_in_game_file(const Game& game, Diagnostic& diagnostic) {
  const Place& place = diagnostic.place;
  const Dialog* dialog = dialog_at(game, place);
  if (dialog == nullptr || dialog->line_starts.empty()) return;
  const std::size_t line = std::clamp<std::size_t>(place.line, 1, dialog->line_starts.size());
  const FilePosition start = dialog->line_starts[line - 1];
  const std::uint32_t column =
      start.column != 0 && place.column != 0 ? start.column + place.column - 1 : 0;
  diagnostic.notes.push_back({"this is that line of the dialog", {game.path, start.line, column}});
}

std::string_view trim_start(std::string_view text) {
  const auto starts = [&](std::string_view space) { return text.starts_with(space); };
  while (const std::size_t size = size_of_space(starts)) text.remove_prefix(size);
  return text;
}

std::string_view trim(std::string_view text) {
  const auto ends = [&](std::string_view space) { return text.ends_with(space); };
  while (const std::size_t size = size_of_space(ends)) text.remove_suffix(size);
  return trim_start(text);
}

}  // namespace ccs::project
