// Which loop a character faces with, and how it turns there if the game has characters turn.
#include <algorithm>
#include <array>
#include <cstdlib>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

// As CharacterDirection has them.
enum Facing { Down, Left, Right, Up, DownRight, UpRight, DownLeft, UpLeft };
constexpr std::array kClockwise = {Down, DownLeft, Left, UpLeft, Up, UpRight, Right, DownRight};
constexpr int kDirections = 8;
constexpr int kTurnsWhenFacing = 27, kTurnOrder = 60;  // Game options.

int place_in_circle(int loop) {
  return static_cast<int>(std::ranges::find(kClockwise, loop) - kClockwise.begin());
}

bool has_diagonals(const World& world, const Thing& character) {
  return character.is("DiagonalLoops") && count_frames(world, character, UpLeft) > 0;
}

// The loops on the shorter way round, without the first.
std::vector<int> loops_on_the_way(const World& world, const Thing& character, int goal) {
  constexpr int kCounterClockwise = 1;
  const int from = place_in_circle(character.number("Loop")), to = place_in_circle(goal);
  const int clockwise = (to - from + kDirections) % kDirections;
  const bool is_tie = clockwise == kDirections / 2;
  const bool goes_back = is_tie
                             ? world.game.number(indexed("Option", kTurnOrder)) == kCounterClockwise
                             : clockwise > kDirections / 2;
  std::vector<int> loops;
  for (int place = from; place != to && from < kDirections && to < kDirections;) {
    place = (place + (goes_back ? kDirections - 1 : 1)) % kDirections;
    const int loop = kClockwise.at(static_cast<std::size_t>(place));
    const bool is_shown =
        count_frames(world, character, loop) > 0 && (loop <= Up || has_diagonals(world, character));
    if (is_shown || place == to) loops.push_back(loop);
  }
  return loops;
}

void turn(Call& c, int loop, int blocking) {
  World& world = c.world;
  Thing& who = c.self;
  stop_idling(world, who);
  who.set("Frame", 0);
  // Before AGS 3.6.2, one property served for both.
  const char* property =
      who.find("TurnWhenFacing") != nullptr ? "TurnWhenFacing" : "TurnBeforeWalking";
  const bool turns = world.option(kTurnsWhenFacing) && who.is(property) && !world.is_loading &&
                     who.is("on") && who.number("Room") == world.room_number;
  if (turns && loop != who.number("Loop")) stop_walking(world, who);
  start_turning(world, who, loop, turns);
  if (says_block(blocking) && who.is("Turning"))
    block_while(world, [&] { return who.is("Turning"); });
}

}  // namespace

int count_frames(const World& world, const Thing& thing, int loop) {
  const Part* frames = find_loop(world, thing.number("View"), loop);
  return frames != nullptr ? static_cast<int>(frames->parts.size()) : 0;
}

int loop_towards(const World& world, const Thing& character, Point goal) {
  const Point from = position_of(character);
  const std::int64_t dx = std::int64_t{goal.x} - from.x, dy = std::int64_t{goal.y} - from.y;
  if (dx == 0 && dy == 0) return character.number("Loop");
  const std::int64_t wide = std::abs(dx), high = std::abs(dy);
  // Diagonal loops of one frame are only for turning.
  if (has_diagonals(world, character) && count_frames(world, character, DownRight) > 1 &&
      std::min(wide, high) > std::max(wide, high) / 2) {
    if (dx > 0) return dy > 0 ? DownRight : UpRight;
    return dy > 0 ? DownLeft : UpLeft;
  }
  if (high < wide) return dx > 0 ? Right : Left;
  return dy > 0 ? Down : Up;
}

void start_turning(World& world, Thing& character, int loop, bool takes_time) {
  stop_turning(world, character);
  const auto loops = takes_time ? loops_on_the_way(world, character, loop) : std::vector<int>();
  if (loops.empty()) return character.set("Loop", loop);
  world.turns.push_back({character.shared_from_this(), {loops.begin(), loops.end()}});
  character.set("Turning", true);
}

void stop_turning(World& world, Thing& thing) {
  if (std::erase_if(world.turns, [&](const Turn& t) { return t.who.get() == &thing; }) != 0)
    thing.set("Turning", false);
}

void advance_turns(World& world) {
  for (Turn& turn : world.turns) {
    if (turn.wait-- > 0) continue;
    turn.who->set("Loop", turn.loops.front());
    turn.loops.pop_front();
    turn.wait = turn.who->number("AnimationSpeed");
    turn.who->set("Turning", !turn.loops.empty());
  }
  std::erase_if(world.turns, [](const Turn& turn) { return turn.loops.empty(); });
}

void model_turning(Model& model) {
  model.add("Character::FaceLocation", [](Call& c) {
    turn(c, loop_towards(c.world, c.self, c.point(0)), c.number(2, kBlock));
  });
  model.add("Character::FaceCharacter,FaceObject", [](Call& c) {
    turn(c, loop_towards(c.world, c.self, position_of(c.thing(0))), c.number(1, kBlock));
  });
  model.add("Character::FaceDirection", [](Call& c) {
    if (c.number(0) != kNoValue) turn(c, c.number(0), c.number(1));
  });
}

}  // namespace ccs::stand_in
