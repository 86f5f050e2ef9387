// The engine refuses two things there: to run the game's loop, and to queue an action for when the
// script ends. A message box does neither, so Display is allowed unless it is shown as speech.
#include "ags/project/checks/blocking_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "support/diagnostics.h"

namespace ccs::project {
namespace {

struct Blocker {
  enum class When {
    Always,
    UnlessZero,  // Its argument is a time.
    Style,       // Its argument is a BlockingStyle.
    Turning,     // Likewise, and only if the character turns.
    AsSpeech,
    Queued,
    QueuedForPlayer,
  };

  When when;
  std::size_t argument = 0;
};

const Blocker* find_blocker(std::string_view name) {
  using enum Blocker::When;
  static const std::unordered_map<std::string_view, Blocker> kBlockers = {
      {"Wait", {UnlessZero}},
      {"WaitKey", {UnlessZero}},
      {"WaitMouse", {UnlessZero}},
      {"WaitMouseKey", {UnlessZero}},
      {"WaitInput", {UnlessZero, 1}},
      {"Character::Say", {Always}},
      {"Character::SayAt", {Always}},
      {"Character::Think", {Always}},
      {"DisplaySpeech", {Always}},
      {"DisplaySpeechAt", {Always}},
      {"DisplayThought", {Always}},
      {"MoveCharacterBlocking", {Always}},
      {"MoveCharacterToHotspot", {Always}},
      {"MoveCharacterToObject", {Always}},
      {"Display", {AsSpeech}},
      {"DisplayAtY", {AsSpeech}},
      {"DisplayMessage", {AsSpeech}},
      {"DisplayMessageAtY", {AsSpeech}},
      {"AnimateCharacterEx", {Style, 5}},
      {"AnimateObjectEx", {Style, 5}},
      {"AnimatedOverlay::Animate", {Style, 4}},
      {"Button::Animate", {Style, 4}},
      {"Character::Animate", {Style, 3}},
      {"Character::Move", {Style, 2}},
      {"Character::MovePath", {Style, 1}},
      {"Character::MoveStraight", {Style, 2}},
      {"Character::Walk", {Style, 2}},
      {"Character::WalkPath", {Style, 1}},
      {"Character::WalkStraight", {Style, 2}},
      {"Object::Animate", {Style, 3}},
      {"Object::Move", {Style, 3}},
      {"Object::MovePath", {Style, 2}},
      {"Character::FaceCharacter", {Turning, 1}},
      {"Character::FaceDirection", {Turning, 1}},
      {"Character::FaceLocation", {Turning, 2}},
      {"Character::FaceObject", {Turning, 1}},
      {"Character::ChangeRoom", {QueuedForPlayer}},
      {"Character::ChangeRoomAutoPosition", {Queued}},
      {"NewRoom", {Queued}},
      {"NewRoomEx", {Queued}},
      {"CallRoomScript", {Queued}},
      {"Dialog::DisplayOptions", {Queued}},
      {"Dialog::Start", {Queued}},
      {"Dialog::StartOption", {Queued}},
      {"RunDialog", {Queued}},
      {"Game::ScanSaveSlots", {Queued}},
      {"RestartGame", {Queued}},
      {"RestoreGameDialog", {Queued}},
      {"RestoreGameSlot", {Queued}},
      {"RunAGSGame", {Queued}},
      {"SaveGameDialog", {Queued}},
      {"SaveGameSlot", {Queued}},
      {"SetRestartPoint", {Queued}},
  };
  const auto found = kBlockers.find(name);
  return found != kBlockers.end() ? &found->second : nullptr;
}

// For the predefined functions that have one kind of restriction.
class BlockingCheck {
  using When = Blocker::When;

 public:
  BlockingCheck(const GameCode& code, const CallGraph& graph, GameDeclarations& declarations,
                Predefined::Blocking restriction)
      : code_(code),
        game_(code.game()),
        graph_(graph),
        declarations_(declarations),
        restriction_(restriction),
        sure_ways_(graph.nodes().size()),
        all_ways_(graph.nodes().size()) {
    for (const CharacterSetup& character : game_.character_setups) {
      if (character.turns_to_face) turning_.insert(character.name);
      all_turn_ = all_turn_ && character.turns_to_face;
    }
  }

  Diagnostics run() && {
    find_ways(all_ways_);
    find_ways(sure_ways_);
    Diagnostics found;
    for (std::size_t node = 0; node < graph_.nodes().size(); ++node) {
      const Predefined* predefined = graph_.nodes()[node].predefined;
      if (predefined == nullptr || predefined->blocking != restriction_) continue;
      for (std::size_t call = 0; call < graph_.nodes()[node].calls.size(); ++call) {
        if (const auto end = end_of_way({node, call}, sure_ways_))
          found.push_back(warning(*predefined, {node, call}, *end));
      }
    }
    return found;
  }

 private:
  using Site = CallGraph::Site;
  // A way from a node to a call that is refused.
  struct Way {
    Site first;
    Site last;
  };
  using Ways = std::vector<std::optional<Way>>;  // For each node.

  bool is_refused(const CallGraph::Call& call) const {
    const Blocker* blocker = find_blocker(call.name);
    if (blocker == nullptr) return false;
    const auto& [object, values, are_stored, flags] = call.arguments;
    const Known value = blocker->argument < values.size() ? values[blocker->argument] : Known{};
    // The engine also takes true.
    const bool blocks =
        value.is_number(code_.block()) || (value.is_number(1) && code_.no_block() != 1);
    const bool may_queue = restriction_ == Predefined::Blocking::NoRoomYet;
    switch (blocker->when) {
      case When::Always: return true;
      case When::UnlessZero: return !value.is_number(0);
      case When::Style: return blocks;
      case When::Turning: return blocks && turns(object);
      case When::AsSpeech: return game_.displays_as_speech;
      case When::Queued: return !may_queue;
      case When::QueuedForPlayer: return !may_queue && graph_.is_player(object);
    }
    return false;
  }

  bool turns(const Known& character) const {
    if (turning_.empty()) return false;
    return all_turn_ || (!character.name.empty() && turning_.contains(character.name));
  }

  // A helper may keep its BlockingStyle in a struct and test it there, as the Tween module does.
  // So one that is given eBlock is taken to make any blocking call that it can.
  bool passes_block(const CallGraph::Call& call) const {
    const std::vector<Known>& values = call.arguments.values;
    const auto find = [&](std::int32_t style) {
      return std::ranges::find_if(values,
                                  [&](const Known& value) { return value.is_number(style); });
    };
    if (find(code_.block()) == values.end() || find(code_.no_block()) != values.end()) return false;
    // The same number may be a coordinate.
    const Declaration* definition = declarations_.definition_of(*call.callee);
    const auto index = static_cast<std::size_t>(find(code_.block()) - values.begin());
    return definition != nullptr && index < definition->parameters->size() &&
           (*definition->parameters)[index].type.name.ends_with("Style");
  }

  const Ways& ways_after(const CallGraph::Call& call, const Ways& ways) const {
    return passes_block(call) ? all_ways_ : ways;
  }

  std::optional<Site> end_of_way(Site site, const Ways& ways) const {
    const CallGraph::Call& call = graph_.call_at(site);
    // game_start runs once, so a condition there may well never hold.
    const bool runs_once = restriction_ == Predefined::Blocking::NoRoomYet;
    if (&ways == &sure_ways_ && (runs_once ? !call.is_certain : call.is_doubtful))
      return std::nullopt;
    if (call.callee == nullptr) return is_refused(call) ? std::optional(site) : std::nullopt;
    if (!all_ways_[call.target]) return std::nullopt;
    const std::optional<Way>& way = ways_after(call, ways)[call.target];
    return way ? std::optional(way->last) : std::nullopt;
  }

  void find_ways(Ways& ways) const {
    std::deque<std::size_t> pending;
    const auto visit = [&](Site site) {
      const std::optional<Site> last = ways[site.node] ? std::nullopt : end_of_way(site, ways);
      if (!last) return;
      ways[site.node] = Way{site, *last};
      pending.push_back(site.node);
    };
    for (std::size_t node = 0; node < ways.size(); ++node) {
      for (std::size_t call = 0; call < graph_.nodes()[node].calls.size(); ++call)
        visit({node, call});
    }
    for (; !pending.empty(); pending.pop_front()) {
      for (const Site caller : graph_.nodes()[pending.front()].callers) visit(caller);
    }
  }

  std::string advice(const Predefined& predefined, When when) const {
    std::string move = restriction_ == Predefined::Blocking::NoRoomYet
                           ? "move the call to the first room's \"Enters room after fade-in\" event"
                       : predefined.name.starts_with("dialog")
                           ? "move the call to the dialog's script"
                           : "move the call to repeatedly_execute, or set a variable that it tests";
    if (when == When::Style || when == When::Turning)
      return "pass a style that does not block, or " + move;
    if (when == When::AsSpeech) return "the game has \"Always display text as speech\" on; " + move;
    return move;
  }

  Diagnostic warning(const Predefined& predefined, Site first, Site last) const {
    constexpr std::size_t kLongestChain = 8;
    const auto name_at = [&](Site site) { return spelling_of(graph_.call_at(site).name); };
    const When when = find_blocker(graph_.call_at(last).name)->when;
    const bool is_direct = graph_.call_at(first).callee == nullptr;
    Diagnostic warning = diagnose(
        Problem::BlockingCall,
        fmt::format("{}'{}'{} {}, which AGS does not allow in {}, so the game stops with an error",
                    is_direct ? "" : fmt::format("'{}' calls ", name_at(first)), name_at(last),
                    is_direct ? "" : " and so",
                    when >= When::Queued ? "interrupts the game" : "blocks", predefined.name),
        graph_.place_of(first));
    const Ways* ways = &sure_ways_;
    for (Site site = first; graph_.call_at(site).callee != nullptr;) {
      const CallGraph::Call& call = graph_.call_at(site);
      ways = &ways_after(call, *ways);
      site = warning.notes.size() < kLongestChain ? (*ways)[call.target]->first : last;
      warning.notes.push_back(
          {fmt::format("'{}' calls '{}' here",
                       spelling_of(graph_.nodes()[site.node].function->name), name_at(site)),
           graph_.place_of(site)});
    }
    warning.notes.push_back({advice(
        predefined, !is_direct && passes_block(graph_.call_at(first)) ? When::Style : when)});
    return warning;
  }

  const GameCode& code_;
  const Game& game_;
  const CallGraph& graph_;
  GameDeclarations& declarations_;
  Predefined::Blocking restriction_;
  Ways sure_ways_;
  Ways all_ways_;  // Also through calls that are in doubt.
  std::unordered_set<std::string_view> turning_;
  bool all_turn_ = true;
};

}  // namespace

bool may_block(const Game& game, std::string_view api_function) {
  const Blocker* blocker = find_blocker(api_function);
  return blocker != nullptr &&
         (blocker->when != Blocker::When::AsSpeech || game.displays_as_speech);
}

Diagnostics check_blocking_calls(const GameCode& code, const CallGraph& graph,
                                 GameDeclarations& declarations) {
  Diagnostics found;
  for (const auto restriction :
       {Predefined::Blocking::NoRoomYet, Predefined::Blocking::Forbidden}) {
    append(found, BlockingCheck(code, graph, declarations, restriction).run());
  }
  return found;
}

}  // namespace ccs::project
