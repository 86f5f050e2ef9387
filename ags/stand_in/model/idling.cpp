// A character that has done nothing for some seconds shows its idle view.
#include <algorithm>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

constexpr int kIdling = -2;  // As IdleTime.

bool is_busy(const Thing& character) {
  return character.is("Moving") || character.is("Turning") || character.is("Animating") ||
         character.is("view is locked") ||
         (character.is("Speaking") && character.number("SpeechView") > 0);
}

void count_down(World& world, Thing& character) {
  const int view = character.number("IdleView");
  const auto second = static_cast<std::uint32_t>(std::max(world.game.number("Speed"), 1));
  if (!character.is("counts at once") && world.frame % second != 0) return;
  character.set("counts at once", false);
  const int left = character.find("IdleTime") != nullptr ? character.number("IdleTime")
                                                         : character.number("IdleDelay");
  if (left > 0) return character.set("IdleTime", left - 1);
  character.set("IdleTime", kIdling);
  character.set("View", view);
  if (find_loop(world, view, character.number("Loop")) == nullptr) character.set("Loop", 0);
  character.set("Frame", 0);
  const int delay = character.number("IdleAnimationDelay");
  world.animations.push_back(
      {character.shared_from_this(), delay, character.number("IdleDelay") == 0, 1, delay});
}

}  // namespace

void stop_idling(World& world, Thing& character) {
  if (character.number("IdleView") < 2) return;
  if (character.number("IdleTime") == kIdling) {
    stop_animating(world, character);
    character.set("View", character.get("NormalView"));
    character.set("Frame", 0);
  }
  character.set("IdleTime", std::max(character.number("IdleDelay"), 0));
  character.set("counts at once", true);
}

void advance_idling(World& world) {
  for (Thing* character : world.all("Character")) {
    if (character->number("IdleView") < 2 || character->number("Room") != world.room_number)
      continue;
    const bool is_idling = character->number("IdleTime") == kIdling;
    const auto is_its = [&](const Animation& a) { return a.who.get() == character; };
    if (is_idling ? std::ranges::none_of(world.animations, is_its) : is_busy(*character))
      stop_idling(world, *character);
    if (character->number("IdleTime") != kIdling && !is_busy(*character))
      count_down(world, *character);
  }
}

void model_idling(Model& model) {
  model.add("Character::SetIdleView", [](Call& c) {
    stop_idling(c.world, c.self);
    c.assign({"IdleView", "IdleDelay"});
    if (c.number(0) < 2) c.self.set("IdleView", -1);
    stop_idling(c.world, c.self);
  });
}

}  // namespace ccs::stand_in
