// The parts of a game's scripts that lie in its XML files: dialogs, and the names of handlers.
#include <fmt/core.h>

#include <algorithm>

#include "ags/project/checks/callbacks.h"
#include "ags/project/dialog_lines.h"
#include "support/ascii.h"
#include "support/os/paths.h"
#include "tools/ccs/lsp/workspace/game_workspace.h"

namespace ccs::lsp {
namespace {

// Any other line of a dialog is translated, so that its columns are not the compiler's.
bool is_script_line(std::string_view line) {
  return line.starts_with(' ') || line.starts_with('\t');
}

// The elements whose whole text is the name, and whose tag ends within the range.
std::vector<Span> elements_with_text(const std::string& path, const Text& file,
                                     std::string_view name, std::size_t from, std::size_t to) {
  const std::string_view text = file.whole();
  std::vector<Span> spans;
  for (std::size_t at = text.find(name, from); at != std::string_view::npos && at > 0;
       at = text.find(name, at + 1)) {
    const std::size_t before = text.find_last_not_of(" \t\r\n", at - 1);
    const std::size_t after = text.find_first_not_of(" \t\r\n", at + name.size());
    if (before >= to || after == std::string_view::npos) break;
    if (text[before] == '>' && text[after] == '<') {
      spans.push_back({path, file.position_of(at), file.position_of(at + name.size())});
    }
  }
  return spans;
}

}  // namespace

const DialogMap* GameWorkspace::dialog_map(const std::string& name) {
  if (loaded_ == nullptr || dialog_at(loaded_->game, {name}) == nullptr) return nullptr;
  if (dialog_maps_.empty()) {
    for (std::size_t from = 0; const project::Dialog& dialog : loaded_->game.dialogs) {
      from = dialog_maps_.try_emplace(file_of(dialog), dialog, text_of(home()), from)
                 .first->second.end();
    }
  }
  const auto found = dialog_maps_.find(name);
  return found != dialog_maps_.end() ? &found->second : nullptr;
}

std::optional<Span> GameWorkspace::locate_in_dialog(const Span& span) {
  const DialogMap& map = *dialog_map(span.path);
  const std::optional<std::size_t> begin = map.offset_in_file(span.begin);
  const Text& file = text_of(home());
  if (begin) {
    return Span{home(), file.position_of(*begin), file.position_of(*map.offset_in_file(span.end))};
  }
  const auto& starts = dialog_at(loaded_->game, {span.path})->line_starts;
  if (starts.empty()) return std::nullopt;
  return span_in(file,
                 {home(), starts[std::min<std::size_t>(span.begin.line, starts.size() - 1)].line});
}

std::optional<Span> GameWorkspace::locate(const Span& span) {
  const DialogMap* map = dialog_map(span.path);
  if (map == nullptr) return Workspace::locate(span);
  if (is_script_line(map->script().line(span.begin.line))) return locate_in_dialog(span);
  return locate_in_dialog(span_in(map->script(), {span.path, span.begin.line + 1}));
}

std::optional<Span> GameWorkspace::locate_place(const Place& place) {
  const DialogMap* map = dialog_map(place.file);
  if (map == nullptr) return Workspace::locate_place(place);
  return locate_in_dialog(span_in(map->script(), place));
}

std::optional<Span> GameWorkspace::locate_name(const Span& span, std::string_view name) {
  if (const std::optional<Span> found = locate(span); found || span.path.empty()) return found;
  std::string path = home();
  for (const project::Unit& unit : loaded_->plan.units) {
    if (unit.room_header && unit.room_header->path == span.path) path = unit.room.path;
  }
  if (!Workspace::locate({path})) return std::nullopt;
  const Text& file = text_of(path);
  for (const Span& found : elements_with_text(path, file, name, 0, file.whole().size())) {
    const std::string_view rest = std::string_view(file.whole()).substr(file.offset_of(found.end));
    if (rest.starts_with("</Name>") || rest.starts_with("</ScriptName>")) return found;
  }
  return std::nullopt;
}

std::optional<Workspace::Cursor> GameWorkspace::cursor_at(const std::string& path,
                                                          Position position) {
  if (path != home()) return Workspace::cursor_at(path, position);
  if (loaded_ == nullptr) return std::nullopt;
  const auto& units = loaded_->plan.units;
  const auto unit = std::ranges::find(units, project::UnitKind::Dialogs, &project::Unit::kind);
  for (const project::Dialog& dialog : loaded_->game.dialogs) {
    const DialogMap& map = *dialog_map(file_of(dialog));
    const std::optional<Position> inside =
        map.position_in_script(text_of(path).offset_of(position));
    if (!inside || !is_script_line(map.script().line(inside->line))) continue;
    const CheckedFile& file =
        checked(loaded_->slots[static_cast<std::size_t>(unit - units.begin())]);
    if (const auto offset = file.offset_of(file_of(dialog), *inside)) return Cursor{&file, *offset};
  }
  return std::nullopt;
}

void GameWorkspace::add_linked_events(const project::Module& module, std::string_view name,
                                      std::set<Span>& spans) {
  const project::GameCode& code = *loaded_->code;
  const project::Module* room = module.is(project::UnitKind::Room) ? &module : nullptr;
  if (room != nullptr && !room->unit->room.has_handlers) {
    throw analysis::Refusal(
        fmt::format("the room's own file cannot be read, so an event may be linked to '{}'", name));
  }
  const std::string& path = room != nullptr ? room->unit->room.path : home();
  for (const project::Element& element :
       room != nullptr ? room->unit->room.elements : code.game().elements) {
    for (std::size_t i = 0; i < element.handlers.size(); ++i) {
      if (element.handlers[i].function != name || script_of(code, room, element) != &module)
        continue;
      std::vector<Span> found;
      if (!element.lines.empty()) {
        const Text& file = text_of(path);
        found = elements_with_text(path, file, name, file.offset_of({element.lines[i] - 1, 0}),
                                   file.offset_of({element.lines[i], 0}));
      }
      if (found.empty()) {
        throw analysis::Refusal(fmt::format(
            "the {} event of {} is linked to '{}' in {}, which only the AGS Editor can change",
            element.handlers[i].event, label_of(element), name, file_name(path)));
      }
      spans.insert(found.begin(), found.end());
    }
  }
}

// Lines of speech call the functions that the project's settings name.
void GameWorkspace::add_speech_settings(const analysis::Occurrence& target, std::set<Span>& spans) {
  const project::Game& game = loaded_->game;
  const compiler::Type* owner = target.symbol->owner;
  const bool says =
      owner != nullptr && owner->name == "Character" && target.name == game.say_function;
  if (!says && (owner != nullptr || target.name != game.narrate_function)) return;
  const Text& file = text_of(home());
  const std::string_view tag = says ? "<DialogScriptSayFunction>" : "<DialogScriptNarrateFunction>";
  const std::size_t at = file.whole().find(tag);
  if (at == std::string::npos) return;
  const std::vector<Span> found =
      elements_with_text(home(), file, target.name, at, at + tag.size());
  if (found.empty()) return;
  std::erase_if(spans, [&](const Span& span) {
    const DialogMap* map = dialog_map(span.path);
    return map != nullptr && !is_script_line(map->script().line(span.begin.line));
  });
  spans.insert(found.front());
}

void GameWorkspace::extend_renaming(const analysis::Occurrence& target, std::string_view new_name,
                                    analysis::Renaming& renaming) {
  if (analysis::origin_of(target).source->path().starts_with("_GlobalVariables")) {
    throw analysis::Refusal(fmt::format(
        "'{}' comes from the AGS Editor's global variables; rename it there", target.name));
  }
  const analysis::NameKind kind = analysis::kind_of(target);
  if (kind != analysis::NameKind::Function && kind != analysis::NameKind::Method) return;
  add_speech_settings(target, renaming.spans);
  for (const analysis::Mention& mention : renaming.mentions) {
    if (mention.name->role != analysis::Occurrence::Role::Definition ||
        kind == analysis::NameKind::Method) {
      continue;
    }
    for (std::size_t i = 0; i < loaded_->slots.size(); ++i) {
      // A header's function is a part of each script that sees the header.
      const compiler::Identifier* name = checked(loaded_->slots[i]).unit().names.find(target.name);
      if (name == nullptr || name->global != mention.name->symbol) continue;
      const project::Module& module = loaded_->code->modules()[i];
      for (const project::Predefined& predefined : project::predefined_functions()) {
        if ((predefined.name == target.name || predefined.name == new_name) &&
            predefined.is_called_in(module)) {
          throw analysis::Refusal(fmt::format("AGS calls '{}' by this name", predefined.name));
        }
      }
      add_linked_events(module, target.name, renaming.spans);
    }
  }
}

}  // namespace ccs::lsp
