#include "ags/project/checks/data_comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "ags/project/checks/callbacks.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/os/paths.h"

namespace ccs::project {
namespace {

constexpr std::uint32_t kUtf8CodePage = 65001;

// The things of one kind on both sides.
struct Listing {
  const char* plural;
  std::vector<Item> listed{};
  std::vector<Item> packed{};
  bool are_numbers_compiled = false;  // Scripts have them as constants.
};

template <typename Things>
std::vector<Item> as_items(const Things& things) {
  std::vector<Item> items;
  items.reserve(things.size());
  for (const auto& thing : things) items.push_back({thing.id, thing.name});
  return items;
}

// Those whose names scripts import.
std::vector<Listing> named_listings(const Game& game, const GameData& data) {
  Listing guis{"GUIs", {}, as_items(data.guis)};
  Listing controls{"GUI controls"};
  for (const Gui& gui : game.guis) {
    guis.listed.push_back({0, gui.name});
    for (const auto& control : gui.controls) controls.listed.push_back({0, control.name});
  }
  for (const CompiledGui& gui : data.guis) {
    for (const GameElement& control : gui.controls) controls.packed.push_back({0, control.name});
  }
  return {{"characters", as_items(game.characters), as_items(data.characters), true},
          {"dialogs", as_items(game.dialogs), as_items(data.dialogs), true},
          {"inventory items", as_items(game.inventory), as_items(data.inventory)},
          {"audio clips", as_items(game.audio_clips), as_items(data.audio_clips)},
          std::move(guis),
          std::move(controls)};
}

// By the start of their names, which is all that the data has. One that tells no cursor apart, or
// whose bytes depend on the encoding, counts as none.
std::vector<Item> comparable_cursors(std::vector<Item> cursors) {
  constexpr std::size_t kStoredBytes = 9;
  std::map<std::string, int> uses;
  for (Item& cursor : cursors) ++uses[cursor.name = cursor.name.substr(0, kStoredBytes)];
  for (Item& cursor : cursors) {
    const bool is_ascii = std::ranges::all_of(cursor.name, [](char c) { return (c & 0x80) == 0; });
    if (!is_ascii || uses[cursor.name] > 1) cursor.name.clear();
  }
  return cursors;
}

// Those whose names are only for the user.
std::vector<Listing> other_listings(const Game& game, const GameData& data) {
  Listing views{"views", as_items(game.views), as_items(data.views), true};
  // The data has a nameless view for each number that is not in use.
  for (std::vector<Item>* side : {&views.listed, &views.packed}) {
    std::erase_if(*side, [](const Item& view) { return view.name.empty(); });
    for (Item& view : *side) view.name = ascii::upper(view.name);
  }
  Listing plugins{"plugins"};
  const auto plugin = [](std::string_view file) {
    return Item{0, ascii::lower(with_extension(file, ""))};
  };
  for (const std::string& file : game.plugins) plugins.listed.push_back(plugin(file));
  for (const std::string& file : data.plugins) plugins.packed.push_back(plugin(file));
  Listing rooms{"rooms"};
  for (const std::int32_t room : game.rooms) rooms.listed.push_back({0, std::to_string(room)});
  for (const std::int32_t room : data.rooms) rooms.packed.push_back({0, std::to_string(room)});
  std::vector<Item> packed_cursors;
  for (std::int32_t id = 0; const std::string& name : data.cursors)
    packed_cursors.push_back({id++, name});
  Listing cursors{"cursors", comparable_cursors(game.cursors), comparable_cursors(packed_cursors),
                  true};
  Listing fonts{"fonts", std::vector<Item>(game.fonts.size()), std::vector<Item>(data.font_count)};
  return {std::move(views), std::move(plugins), std::move(rooms), std::move(cursors),
          std::move(fonts)};
}

std::map<std::string_view, std::int32_t> by_name(const std::vector<Item>& items) {
  std::map<std::string_view, std::int32_t> ids;
  for (const Item& item : items) ids.emplace(item.name, item.id);
  return ids;
}

std::vector<std::string> only_in(const std::vector<Item>& items, const std::vector<Item>& others) {
  const auto known = by_name(others);
  std::vector<std::string> names;
  for (const Item& item : items) {
    if (!item.name.empty() && !known.contains(item.name)) names.push_back(item.name);
  }
  return names;
}

std::string first_few(const std::vector<std::string>& names) {
  constexpr std::size_t kShown = 5;
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), kShown); ++i) {
    text.append(i == 0 ? "" : ", ").append(names[i]);
  }
  return names.size() > kShown ? fmt::format("{} and {} more", text, names.size() - kShown) : text;
}

// For each event that has a handler, its script and function.
std::map<std::string_view, std::string> handlers_of(const Element& element) {
  const std::string script = is_global_script(element.script) ? "" : ascii::lower(element.script);
  std::map<std::string_view, std::string> handlers;
  for (const auto& [event, function] : element.handlers) {
    handlers.emplace(event_of_suffix(event), (is_in_room(element) ? "" : script) + ' ' + function);
  }
  return handlers;
}

Diagnostic out_of_date(const std::string& path, std::string message) {
  Diagnostic warning = diagnose(Problem::NeedsEditor, std::move(message), {path});
  warning.notes.push_back({"build the game in the Editor to bring it up to date"});
  return warning;
}

class DataComparison {
 public:
  DataComparison(const Game& game, const GameData& data) : game_(game), data_(data) {}

  Diagnostics run() && {
    if (!game_.guid.empty() && !data_.guid.empty() &&
        ascii::lower(game_.guid) != ascii::lower(data_.guid)) {
      return {
          diagnose(Problem::GameMismatch,
                   fmt::format("the packed game is '{}', and has another GUID than this project",
                               data_.title),
                   {game_.path})};
    }
    const bool is_unicode = !game_.options.encode_text;
    if (is_unicode != (data_.code_page == kUtf8CodePage)) {
      refuse(fmt::format("the project's text is {}UTF-8, but the packed game's is{}",
                         is_unicode ? "" : "not ", is_unicode ? " not" : ""));
    }
    if (!data_.has_elements) return std::move(found_);
    for (const Listing& listing : named_listings(game_, data_)) compare(listing);
    for (const Listing& listing : other_listings(game_, data_)) compare(listing);
    compare_dialog_options();
    append(found_, compare_handlers(game_.path, game_.elements, elements_of(data_)));
    return std::move(found_);
  }

 private:
  void refuse(std::string message) {
    Diagnostic error = diagnose(Problem::GameMismatch, std::move(message), {game_.path});
    error.notes = needs_editor(game_, "").notes;
    found_.push_back(std::move(error));
  }

  void compare(const Listing& listing) {
    const std::vector<std::string> added = only_in(listing.listed, listing.packed);
    const std::vector<std::string> removed = only_in(listing.packed, listing.listed);
    if (!added.empty()) {
      found_.push_back(needs_editor(game_, fmt::format("the packed game lacks these {}: {}",
                                                       listing.plural, first_few(added))));
    }
    if (!removed.empty()) {
      found_.push_back(needs_editor(game_, fmt::format("the packed game still has these {}: {}",
                                                       listing.plural, first_few(removed))));
    }
    if (added.empty() && removed.empty() && listing.listed.size() != listing.packed.size()) {
      found_.push_back(needs_editor(
          game_, fmt::format("the number of {} is {}, but {} in the packed game", listing.plural,
                             listing.listed.size(), listing.packed.size())));
    }
    if (!listing.are_numbers_compiled) return;
    const auto packed = by_name(listing.packed);
    std::vector<std::string> moved;
    for (const auto& [id, name] : listing.listed) {
      const auto found = packed.find(name);
      if (!name.empty() && found != packed.end() && found->second != id) moved.push_back(name);
    }
    if (moved.empty()) return;
    refuse(fmt::format(
        "these {} have other numbers in the packed game, so scripts would mix them up: {}",
        listing.plural, first_few(moved)));
  }

  void compare_dialog_options() {
    std::vector<std::string> changed;
    for (const Dialog& dialog : game_.dialogs) {
      const auto id = static_cast<std::size_t>(dialog.id);
      if (id < data_.dialogs.size() && data_.dialogs[id].name == dialog.name &&
          std::cmp_not_equal(data_.dialogs[id].option_count, dialog.option_count)) {
        changed.push_back(dialog.name.empty() ? std::to_string(id) : dialog.name);
      }
    }
    if (changed.empty()) return;
    found_.push_back(needs_editor(
        game_,
        "these dialogs have more or fewer options in the packed game: " + first_few(changed)));
  }

  const Game& game_;
  const GameData& data_;
  Diagnostics found_;
};

}  // namespace

Diagnostic needs_editor(const Game& game, std::string message) {
  return out_of_date(game.path, std::move(message));
}

Diagnostics compare_handlers(const std::string& path, std::span<const Element> listed,
                             std::span<const Element> packed) {
  // Null where two have the same label, as can the controls of GUIs without a name.
  std::map<std::string, const Element*> by_label;
  for (const Element& element : packed) {
    const auto [entry, is_new] = by_label.emplace(label_of(element), &element);
    if (!is_new) entry->second = nullptr;
  }
  std::vector<std::string> changed;
  for (const Element& element : listed) {
    const auto found = by_label.find(label_of(element));
    if (found != by_label.end() && found->second != nullptr &&
        handlers_of(element) != handlers_of(*found->second)) {
      changed.push_back(found->first);
    }
  }
  if (changed.empty()) return {};
  return {out_of_date(path, "in the packed game, the events of these are linked differently: " +
                                first_few(changed))};
}

std::vector<Element> elements_of(const GameData& data) {
  std::vector<Element> elements;
  for (const GameElement& character : data.characters) elements.push_back({character});
  for (const GameElement& item : data.inventory) elements.push_back({item});
  for (const CompiledGui& gui : data.guis) {
    elements.push_back({static_cast<const GameElement&>(gui)});
    for (const GameElement& control : gui.controls) {
      elements.push_back({control, {}, gui.name});
      elements.back().script = gui.script;
    }
  }
  return elements;
}

Diagnostics compare_game_data(const Game& game, const GameData& data) {
  return DataComparison(game, data).run();
}

std::set<std::string> names_not_packed(const Game& game, const GameData& data) {
  std::set<std::string> names;
  if (!data.has_elements) return names;
  for (const Listing& listing : named_listings(game, data)) {
    for (std::string& name : only_in(listing.listed, listing.packed)) names.insert(std::move(name));
  }
  return names;
}

}  // namespace ccs::project
