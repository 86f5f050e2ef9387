// Characters and objects move in straight lines, step by step as in AGS, and always arrive.
#include <algorithm>
#include <cmath>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

constexpr int kTurnsBeforeWalking = 18;  // A game option.

// A negative speed is one pixel in so many steps.
double pixels_a_step(int speed) { return speed < 0 ? -1.0 / speed : std::max(speed, 1); }

Point speed_of(const Thing& character) {
  return {character.number("WalkSpeedX"), character.number("WalkSpeedY")};
}

auto find_walk(World& world, const Thing& thing) {
  return std::ranges::find(world.walks, &thing, [](const Walk& walk) { return walk.who.get(); });
}

void face_goal(World& world, const Walk& walk) {
  Thing& who = *walk.who;
  if (!walk.is_on_foot) return;
  start_turning(world, who, loop_towards(world, who, walk.goals.front()),
                world.option(kTurnsBeforeWalking) && who.is("TurnBeforeWalking"));
}

void start_moving(Call& c, Point speed, bool blocks) {
  World& world = c.world;
  Thing& who = c.self;
  stop_walking(world, who);
  const bool is_elsewhere = who.type == "Character" && who.number("Room") != world.room_number;
  const Point from = position_of(who), to = c.point(0);
  if (is_elsewhere || from == to) return;
  stop_idling(world, who);
  const bool is_on_foot = !c.member.key.starts_with("Move");
  if (is_on_foot) stop_animating(world, who);
  world.walks.push_back({who.shared_from_this(), speed, is_on_foot, from, {to}});
  face_goal(world, world.walks.back());
  who.set("Moving", true);
  if (blocks) block_while(world, [&] { return find_walk(world, who) != world.walks.end(); });
}

// What is left of a step at one goal goes towards the next, unless the character has to turn.
void take_step(World& world, Walk& walk) {
  while (true) {
    const Point goal = walk.goals.front();
    const double dx = 1.0 * goal.x - walk.from.x, dy = 1.0 * goal.y - walk.from.y;
    const double length = std::sqrt(dx * dx + dy * dy);
    const double across = length > 0 ? std::abs(dx) / (std::abs(dx) + std::abs(dy)) : 1;
    const double step =
        pixels_a_step(walk.speed.x) * across + pixels_a_step(walk.speed.y) * (1 - across);
    const double done = walk.steps++ * step;
    if (done < length) {
      return set_position(*walk.who,
                          {static_cast<int>(walk.from.x + std::trunc(dx * done / length)),
                           static_cast<int>(walk.from.y + std::trunc(dy * done / length))});
    }
    walk.from = goal;
    set_position(*walk.who, goal);
    walk.goals.pop_front();
    if (walk.goals.empty()) return;
    face_goal(world, walk);
    walk.steps = walk.who->is("Turning") ? 0 : (done - length) / step;
    if (!walk.who->is("Turning")) continue;
    world.turns.back().wait = 1;  // This frame is used up.
    return;
  }
}

}  // namespace

void stop_walking(World& world, Thing& thing) {
  stop_turning(world, thing);
  thing.set("Moving", false);
  if (const auto walk = find_walk(world, thing); walk != world.walks.end()) world.walks.erase(walk);
}

void advance_walks(World& world) {
  for (Walk& walk : world.walks) {
    Thing& who = *walk.who;
    if (who.is("Turning") || walk.wait-- > 0) continue;
    take_step(world, walk);
    const bool keeps_pace = walk.is_on_foot && who.is("MovementLinkedToAnimation");
    walk.wait = keeps_pace ? who.number("AnimationSpeed") : 0;
    who.set("Moving", !walk.goals.empty());
  }
  std::erase_if(world.walks, [](const Walk& walk) { return walk.goals.empty(); });
}

void model_walking(Model& model) {
  model.add("Character::Walk,WalkStraight,Move,MoveStraight",
            [](Call& c) { start_moving(c, speed_of(c.self), says_block(c.number(2))); });
  model.add("Object::Move", [](Call& c) {
    start_moving(c, {c.number(2), c.number(2)}, says_block(c.number(3)));
  });
  model.add("Character::AddWaypoint", [](Call& c) {
    const auto walk = find_walk(c.world, c.self);
    if (walk == c.world.walks.end()) return start_moving(c, speed_of(c.self), false);
    walk->goals.push_back(c.point(0));
  });
  model.add("Character,Object::StopMoving", [](Call& c) { stop_walking(c.world, c.self); });
  model.add("Character,Object::get_DestinationX,get_DestinationY", [](Call& c) {
    const auto walk = find_walk(c.world, c.self);
    const Point goal = walk != c.world.walks.end() ? walk->goals.back() : position_of(c.self);
    return c.member.key.ends_with('X') ? goal.x : goal.y;
  });
  model.add("Character::SetWalkSpeed", [](Call& c) {
    if (c.number(0) == 0 || c.number(1) == 0) refuse("a walking speed cannot be 0");
    c.assign({"WalkSpeedX", "WalkSpeedY"});
  });
}

}  // namespace ccs::stand_in
