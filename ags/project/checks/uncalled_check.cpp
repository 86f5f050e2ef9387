#include "ags/project/checks/uncalled_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "support/ascii.h"
#include "support/diagnostics.h"

namespace ccs::project {
namespace {

std::string only_letters(std::string_view name) {
  std::string letters = ascii::lower(name);
  std::erase(letters, '_');
  return letters;
}

// By insertions, deletions, changes and swaps of neighbours.
bool is_within(std::string_view a, std::string_view b, std::size_t edits) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  a.remove_prefix(same);
  b.remove_prefix(same);
  if (a.empty() || b.empty() || edits == 0) return a.size() + b.size() <= edits;
  const bool is_swap = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return is_within(a.substr(1), b, edits - 1) || is_within(a, b.substr(1), edits - 1) ||
         is_within(a.substr(is_swap ? 2 : 1), b.substr(is_swap ? 2 : 1), edits - 1);
}

// Stricter than a suggestion, since nothing else says that the name is wrong.
const Predefined* nearly_predefined(std::string_view name) {
  static const std::vector<std::string> kLetters = [] {
    std::vector<std::string> letters;
    for (const Predefined& each : predefined_functions())
      letters.push_back(only_letters(each.name));
    return letters;
  }();
  const std::string letters = only_letters(name);
  for (std::size_t edits = 0; edits <= 2; ++edits) {
    for (std::size_t i = 0; i < kLetters.size(); ++i) {
      const std::size_t size = kLetters[i].size();
      const std::size_t allowed = size < 7 ? 0 : size < 10 ? 1 : 2;
      if (edits > allowed || letters.size() + edits < size || size + edits < letters.size())
        continue;
      if (is_within(letters, kLetters[i], edits)) return &predefined_functions()[i];
    }
  }
  return nullptr;
}

// As in "_on_event" or "on_event2", which is how authors turn a function off.
bool is_set_aside(std::string_view name, std::string_view predefined) {
  const auto letters = [](std::string_view text) {
    return std::ranges::count_if(text, [](char c) { return !ascii::is_digit(c) && c != '_'; });
  };
  return name.find(predefined) != std::string_view::npos && letters(name) == letters(predefined);
}

std::string_view advice_for(const Predefined& predefined) {
  if (predefined.name == "repeatedly_execute") {
    return "in a room, link a function to the room's \"Repeatedly execute\" event";
  }
  if (predefined.scripts == Predefined::Scripts::Rooms) return "move it to a room's script";
  return predefined.scripts == Predefined::Scripts::Global
             ? "move it to the global script, or call it from there"
             : "move it to the global script or a module";
}

// By what the Editor starts the names of their handlers with.
using Owners = std::unordered_map<std::string, const Element*>;

Owners owners_among(std::span<const Element> elements) {
  Owners owners;
  for (const Element& element : elements) {
    if (!element.name.empty()) owners.emplace(element.name, &element);
    if (element.type == "Room") {
      owners.emplace("room", &element);
    } else if (is_in_room(element)) {
      owners.emplace(ascii::lower(element.type) + std::to_string(element.id), &element);
    }
  }
  return owners;
}

class UncalledCheck {
 public:
  UncalledCheck(const GameCode& code, GameDeclarations& declarations)
      : code_(code), declarations_(declarations), owners_(owners_among(code.game().elements)) {}

  Diagnostics run(std::span<const EntryPoint> entry_points) && {
    std::unordered_set<const Function*> called;
    for (const EntryPoint& entry_point : entry_points) called.insert(entry_point.function);
    for (const Module& module : code_.modules()) {
      // A script that failed might call any function but a room's.
      if (!module.is(UnitKind::Room) && !code_.is_whole()) continue;
      const Owners in_room = owners_among(module.unit->room.elements);
      for (const Function& function : module.functions) {
        if (!function.callers.empty() || called.contains(&function)) continue;
        if (!check_link(function, in_room) && !check_link(function, owners_)) check_name(function);
      }
    }
    return std::move(found_);
  }

 private:
  void add(Problem problem, const Function& function, std::string_view cause, std::string advice) {
    // What a header imports is on offer to other scripts, which need not use it.
    if (!function.module->is(UnitKind::Room) &&
        declarations_.of_headers().by_name.contains(std::string(function.name))) {
      return;
    }
    found_.push_back(diagnose(problem, fmt::format("'{}' never runs, as {}", function.name, cause),
                              code_.place_of(function)));
    found_.back().notes.push_back({std::move(advice)});
  }

  // False if the name is not that of a handler.
  bool check_link(const Function& function, const Owners& owners) {
    const std::string_view name = function.name;
    // An event's name may have an underscore too.
    const std::size_t last = name.rfind('_');
    if (last == 0 || last == std::string_view::npos) return false;
    for (const std::size_t cut : {last, std::min(name.rfind('_', last - 1), last)}) {
      const auto owner = owners.find(std::string(name.substr(0, cut)));
      const std::string_view event = event_of_suffix(name.substr(cut + 1));
      if (owner == owners.end() || !can_raise(*owner->second, event)) continue;
      const Element& element = *owner->second;
      // If the event has another handler, this one is only left over.
      const auto is_it = [&](const EventHandler& each) {
        return event_of_suffix(each.event) == event;
      };
      if (std::ranges::any_of(element.handlers, is_it)) return true;

      std::string advice = "enter its name for that event in the Editor, or delete it";
      const Module* script =
          script_of(code_, is_in_room(element) ? function.module : nullptr, element);
      if (script != nullptr && script != function.module) {
        advice = fmt::format("move it to {}, and enter its name for that event in the Editor",
                             script->source().name);
      }
      add(Problem::UnlinkedHandler, function,
          fmt::format("the {} event of {} is not linked to it", event, label_of(element)),
          std::move(advice));
      return true;
    }
    return false;
  }

  void check_name(const Function& function) {
    const Module& module = *function.module;
    const Predefined* meant = nearly_predefined(function.name);
    if (meant == nullptr || meant->since > code_.ags_version()) return;
    if (function.name == meant->name) {
      add(Problem::MisspeltHandler, function,
          fmt::format("AGS does not call it in {}", module.is(UnitKind::Room) ? "a room"
                                                    : module.is(UnitKind::Module)
                                                        ? "a module"
                                                        : "the global script"),
          std::string(advice_for(*meant)));
    } else if (!is_set_aside(function.name, meant->name)) {
      add(Problem::MisspeltHandler, function,
          fmt::format("the function that AGS calls is spelt '{}'", meant->name),
          module.find(meant->name) != nullptr
              ? fmt::format("merge it into this script's '{}', or delete it", meant->name)
              : std::string(meant->is_called_in(module) ? "rename it" : advice_for(*meant)));
    }
  }

  const GameCode& code_;
  GameDeclarations& declarations_;
  Owners owners_;
  Diagnostics found_;
};

}  // namespace

Diagnostics check_uncalled_functions(const GameCode& code, std::span<const EntryPoint> entry_points,
                                     GameDeclarations& declarations) {
  return UncalledCheck(code, declarations).run(entry_points);
}

}  // namespace ccs::project
