// Characters and objects move in straight lines, at about their speed in AGS, and always arrive.
#include <algorithm>
#include <cmath>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

// A negative speed is one pixel in so many frames.
double pixels_a_frame(int speed) { return speed < 0 ? -1.0 / speed : std::max(speed, 1); }

double speed_of(const Thing& character, bool is_walk) {
  const bool takes_steps = is_walk && character.is("MovementLinkedToAnimation");
  return pixels_a_frame(character.number("WalkSpeedX")) /
         (takes_steps ? std::max(character.number("AnimationSpeed"), 0) + 1.0 : 1);
}

auto find_walk(World& world, const Thing& thing) {
  return std::ranges::find(world.walks, &thing, [](const Walk& walk) { return walk.who.get(); });
}

void start_moving(Call& c, double speed, bool blocks) {
  World& world = c.world;
  Thing& who = c.self;
  stop_walking(world, who);
  const bool is_elsewhere = who.type == "Character" && who.number("Room") != world.room_number;
  const Point from = position_of(who), to = c.point(0);
  if (is_elsewhere || from == to) return;
  if (c.member.key.starts_with("Walk") && !who.is("view is locked")) {
    stop_animating(world, who);
    who.set("Loop", loop_towards(world, who, to));
  }
  world.walks.push_back({who.shared_from_this(), 1.0 * from.x, 1.0 * from.y, speed, {to}});
  who.set("Moving", true);
  if (blocks) block_while(world, [&] { return find_walk(world, who) != world.walks.end(); });
}



// Says whether it has arrived.
bool take_step(Walk& walk) {
  // A script may have moved it meanwhile.
  const auto rounded = [&] {
    return Point{static_cast<int>(std::lround(walk.x)), static_cast<int>(std::lround(walk.y))};
  };
  if (const Point now = position_of(*walk.who); now != rounded()) {
    walk.x = now.x;
    walk.y = now.y;
  }
  const double dx = walk.goals.front().x - walk.x, dy = walk.goals.front().y - walk.y;
  const double distance = std::sqrt(dx * dx + dy * dy);
  const double part = distance > walk.speed ? walk.speed / distance : 1;
  walk.x += dx * part;
  walk.y += dy * part;
  set_position(*walk.who, rounded());
  if (distance <= walk.speed) walk.goals.pop_front();
  return walk.goals.empty();
}

}  // namespace

void stop_walking(World& world, Thing& thing) {
  stop_turning(world, thing);
  thing.set("Moving", false);
  if (const auto walk = find_walk(world, thing); walk != world.walks.end()) world.walks.erase(walk);
}

void advance_walks(World& world) {
  for (Walk& walk : world.walks) walk.who->set("Moving", !take_step(walk));
  std::erase_if(world.walks, [](const Walk& walk) { return walk.goals.empty(); });
}

void model_walking(Model& model) {
  model.add("Character::Walk,WalkStraight,Move,MoveStraight", [](Call& c) {
    start_moving(c, speed_of(c.self, c.member.key.starts_with("Walk")), says_block(c.number(2)));
  });
  model.add("Object::Move",
            [](Call& c) { start_moving(c, pixels_a_frame(c.number(2)), says_block(c.number(3))); });
  model.add("Character::AddWaypoint", [](Call& c) {
    const auto walk = find_walk(c.world, c.self);
    if (walk == c.world.walks.end()) return start_moving(c, speed_of(c.self, true), false);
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
