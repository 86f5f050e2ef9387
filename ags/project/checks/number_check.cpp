#include "ags/project/checks/number_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "support/diagnostics.h"

namespace ccs::project {
namespace {

struct NumberUse {
  enum class Of {
    Room,
    PlayersRoom,  // Authors hide any other character in a room that does not exist.
    VisitedRoom,
    RoomToReset,  // Any number below 300 is harmless.
    RoomTest,     // A function that asks whether a room exists is left alone.
    View,
    ViewTest,      // As is one that asks how many views there are.
    ViewOrMinus1,  // That means none.
    ViewOrLess,    // As does any number below 1.
    ViewOrGap,     // The number of a deleted view is harmless.
  };

  Of of;
  std::size_t argument = 0;
};

const NumberUse* find_number_use(std::string_view name) {
  using enum NumberUse::Of;
  static const std::unordered_map<std::string_view, NumberUse> kUses = {
      {"Character::ChangeRoom", {PlayersRoom}},
      {"Character::ChangeRoomAutoPosition", {Room}},
      {"NewRoom", {Room}},
      {"NewRoomEx", {Room}},
      {"HasPlayerBeenInRoom", {VisitedRoom}},
      {"ResetRoom", {RoomToReset}},
      {"Room::Exists", {RoomTest}},
      {"AnimatedOverlay::Animate", {View}},
      {"Button::Animate", {View}},
      {"Button::RunFrameEvent", {View}},
      {"Character::ChangeView", {View}},
      {"Character::LockView", {View}},
      {"Character::LockViewAligned", {View}},
      {"Character::LockViewAnchored", {View}},
      {"Character::LockViewFrame", {View}},
      {"Character::LockViewOffset", {View}},
      {"Character::RunFrameEvent", {View}},
      {"Character::SetIdleView", {ViewOrLess}},
      {"Character::set_BlinkView", {ViewOrMinus1}},
      {"Character::set_SpeechView", {ViewOrMinus1}},
      {"Character::set_ThinkView", {ViewOrMinus1}},
      {"Game::get_ViewCount", {ViewTest}},
      {"Game::GetFrameCountForLoop", {View}},
      {"Game::GetLoopCountForView", {ViewOrGap}},
      {"Game::GetRunNextSettingForLoop", {View}},
      {"Game::GetViewFrame", {View}},
      {"Game::PrecacheView", {ViewOrLess}},
      {"Mouse::ChangeModeView", {ViewOrLess, 1}},
      {"Object::RunFrameEvent", {View}},
      {"Object::SetView", {View}},
      {"AnimateButton", {View, 2}},
      {"ChangeCharacterView", {View, 1}},
      {"SetCharacterBlinkView", {ViewOrMinus1, 1}},
      {"SetCharacterFrame", {View, 1}},
      {"SetCharacterIdle", {ViewOrLess, 1}},
      {"SetCharacterSpeechView", {ViewOrMinus1, 1}},
      {"SetCharacterView", {View, 1}},
      {"SetCharacterViewEx", {View, 1}},
      {"SetCharacterViewOffset", {View, 1}},
      {"SetFrameSound", {View}},
      {"SetObjectFrame", {View, 1}},
      {"SetObjectView", {View, 1}},
  };
  const auto found = kUses.find(name);
  return found != kUses.end() ? &found->second : nullptr;
}

class NumberCheck {
  using Of = NumberUse::Of;
  using Site = CallGraph::Site;

 public:
  NumberCheck(const GameCode& code, const CallGraph& graph)
      : code_(code),
        game_(code.game()),
        graph_(graph),
        rooms_(game_.rooms.begin(), game_.rooms.end()) {
    for (const Item& view : game_.views) views_.insert(view.id);
    for (const CallGraph::Node& node : graph.nodes()) {
      tests_rooms_.push_back(std::ranges::count(node.calls, "Room::Exists", &FoundCall::name) > 0);
      tests_views_.push_back(
          std::ranges::count(node.calls, "Game::get_ViewCount", &FoundCall::name) > 0);
    }
  }

  Diagnostics run() && {
    for (const CharacterSetup& character : game_.character_setups) check(character);
    for (std::size_t node = 0; node < graph_.nodes().size(); ++node) {
      for (std::size_t call = 0; call < graph_.nodes()[node].calls.size(); ++call)
        check({node, call});
    }
    return std::move(found_);
  }

 private:
  // The nearest numbers that exist, for a note.
  static std::string neighbours(const std::set<std::int32_t>& numbers, std::int32_t number,
                                std::string_view noun) {
    const auto above = numbers.upper_bound(number);
    if (numbers.empty()) return fmt::format("the game has no {}s yet", noun);
    if (above == numbers.begin()) return fmt::format("the first {} is {}", noun, *above);
    if (above == numbers.end()) return fmt::format("the last {} is {}", noun, *numbers.rbegin());
    return fmt::format("the nearest {}s are {} and {}", noun, *std::prev(above), *above);
  }

  void add(bool is_room, std::int32_t number, std::string_view effect, Place place) {
    const char* noun = is_room ? "room" : "view";
    found_.push_back(diagnose(is_room ? Problem::NoSuchRoom : Problem::NoSuchView,
                              fmt::format("the game has no {} {}, so {}", noun, number, effect),
                              std::move(place)));
    found_.back().notes.push_back(
        {fmt::format("correct the number, or add the {} in the Editor; {}", noun,
                     neighbours(is_room ? rooms_ : views_, number, noun))});
  }

  void check(const CharacterSetup& character) {
    const bool is_player = character.id == game_.player;
    const bool has_room = rooms_.contains(character.room.value);
    const std::string name = label_of({{"Character", character.id, character.name}});
    // A project without rooms is a template.
    if (is_player && !has_room && !rooms_.empty() && character.room.line != 0) {
      add(true, character.room.value, fmt::format("the player, {}, cannot start there", name),
          {game_.path, character.room.line});
    }
    if (!has_room && !code_.uses(character.name)) return;  // It never appears.
    for (const Property& view : character.views) {
      if (view.value <= 0 || views_.contains(view.value)) continue;
      add(false, view.value,
          fmt::format("it stops with an error when it shows the {} of {}", view.name, name),
          {game_.path, view.line});
    }
  }

  bool is_wrong(Of of, std::int32_t number, const Known& object) const {
    constexpr std::int32_t kRoomsWithState = 300;
    if ((of < Of::View ? rooms_ : views_).contains(number)) return false;
    switch (of) {
      case Of::PlayersRoom:
        // One who is no longer the player may be hidden in room -1 or 0.
        return graph_.is_player(object) || (number > 0 && graph_.is_ever_player(object));
      case Of::RoomToReset: return number < 0 || number >= kRoomsWithState;
      case Of::RoomTest: return false;
      case Of::ViewOrMinus1: return number != -1;
      case Of::ViewOrLess: return number > 0;
      case Of::ViewOrGap: return number < 1 || views_.upper_bound(number) == views_.end();
      default: return true;
    }
  }

  void check(Site site) {
    const CallGraph::Call& call = graph_.call_at(site);
    const NumberUse* use = call.callee == nullptr ? find_number_use(call.name) : nullptr;
    if (use == nullptr || use->argument >= call.arguments.values.size()) return;
    const Known& value = call.arguments.values[use->argument];
    if (value.kind != Known::Kind::Number || !is_wrong(use->of, value.bits, call.arguments.object))
      return;

    // The fault is where the number is written, which may be in a caller.
    const bool is_room = use->of < Of::View;
    for (std::vector<std::pair<Site, std::size_t>> pending{{site, use->argument}};
         !pending.empty();) {
      const auto [at, argument] = pending.back();
      pending.pop_back();
      const CallGraph::Call& step = graph_.call_at(at);
      const Known& passed = step.arguments.values[argument];
      if ((step.is_doubtful && passed.is_callers) ||
          (is_room ? tests_rooms_ : tests_views_)[at.node])
        continue;
      const CallGraph::Node& node = graph_.nodes()[at.node];
      if (passed.parameter < 0) {
        if (reported_.emplace(node.function, step.position, is_room).second)
          report(at, site, use->of, value.bits);
      } else if (followed_.emplace(at.node, passed.parameter, is_room).second) {
        for (const Site caller : node.callers) pending.emplace_back(caller, passed.parameter);
      }
    }
  }

  void report(Site written, Site used, Of of, std::int32_t number) {
    const std::string name = spelling_of(graph_.call_at(used).name);
    const bool is_sure =
        of != Of::PlayersRoom || graph_.is_player(graph_.call_at(used).arguments.object);
    add(of < Of::View, number,
        fmt::format("'{}' {}{}", name,
                    of == Of::VisitedRoom ? "is never true" : "leads to a fatal error",
                    is_sure ? "" : " while this character is the player"),
        graph_.place_of(written));
    std::vector<Note>& notes = found_.back().notes;
    if (graph_.call_at(written).callee != nullptr) {
      notes.insert(notes.begin(), {"the number is used here", graph_.place_of(used)});
    }
    if (of == Of::ViewOrMinus1 && number == 0) notes.back().message = "for no view, write -1";
  }

  const GameCode& code_;
  const Game& game_;
  const CallGraph& graph_;
  std::set<std::int32_t> rooms_;
  std::set<std::int32_t> views_;
  std::vector<bool> tests_rooms_;  // For each node.
  std::vector<bool> tests_views_;
  std::set<std::tuple<std::size_t, std::int32_t, bool>> followed_;
  std::set<std::tuple<const Function*, std::uint32_t, bool>> reported_;
  Diagnostics found_;
};

}  // namespace

bool takes_room_or_view(std::string_view api_function) {
  return find_number_use(api_function) != nullptr;
}

Diagnostics check_rooms_and_views(const GameCode& code, const CallGraph& graph) {
  return NumberCheck(code, graph).run();
}

}  // namespace ccs::project
