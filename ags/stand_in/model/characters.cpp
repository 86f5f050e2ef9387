// Who the player is, and which view and loop a character shows.
#include <cstdlib>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

// As CharacterDirection has them.
enum Facing { Down, Left, Right, Up, DownRight, UpRight, DownLeft, UpLeft };

bool has_frames(const World& world, const Thing& character, int loop) {
  const Part* frames = find_loop(world, character.number("View"), loop);
  return frames != nullptr && !frames->parts.empty();
}

void show_view(World& world, Thing& character, int view) {
  stop_animating(world, character);
  character.set("View", view);
  character.set("Frame", 0);
  if (has_frames(world, character, character.number("Loop"))) return;
  int loop = 0;
  while (find_loop(world, view, loop) != nullptr && !has_frames(world, character, loop)) ++loop;
  character.set("Loop", has_frames(world, character, loop) ? loop : 0);
}

void lock_view(Call& c) {
  const std::string& name = c.member.key;
  const bool has_loop = name == "LockViewFrame" || name == "LockViewAligned";
  require_loop(c.world, c.number(0), has_loop ? c.number(1) : 0);
  if (c.number(name == "LockView" ? 1 : 3, 1) != 0) stop_walking(c.world, c.self);
  show_view(c.world, c.self, c.number(0));
  c.self.set("view is locked", true);
  if (has_loop) c.assign({"Loop"}, 1);
  if (name == "LockViewFrame") c.assign({"Frame"}, 2);
}

void set_as_player(World& world, Thing& character) {
  if (std::exchange(world.player, &character) == &character || !world.room_number) return;
  if (character.number("Room") != world.room_number) change_room(world, character.number("Room"));
}

}  // namespace

void face(const World& world, Thing& character, Point direction) {
  const Point from = position_of(character);
  const std::int64_t dx = std::int64_t{direction.x} - from.x,
                     dy = std::int64_t{direction.y} - from.y;
  if (dx == 0 && dy == 0) return;
  const std::int64_t wide = std::abs(dx), high = std::abs(dy);
  Facing loop = dy > 0 ? Down : Up;
  if (high < wide) loop = dx > 0 ? Right : Left;
  if (character.is("DiagonalLoops") && has_frames(world, character, UpLeft) &&
      std::min(wide, high) > std::max(wide, high) / 2) {
    const Facing to_right = dy > 0 ? DownRight : UpRight, to_left = dy > 0 ? DownLeft : UpLeft;
    loop = dx > 0 ? to_right : to_left;
  }
  character.set("Loop", static_cast<int>(loop));
  character.set("Frame", 0);
}

void model_characters(Model& model) {
  model.add("Character::SetAsPlayer", [](Call& c) { set_as_player(c.world, c.self); });
  model.add("GetPlayerCharacter", [](Call& c) { return c.world.player->id; });
  model.add("Character::FaceLocation", [](Call& c) { face(c.world, c.self, c.point(0)); });
  model.add("Character::FaceCharacter,FaceObject",
            [](Call& c) { face(c.world, c.self, position_of(c.thing(0))); });
  model.add("Character::FaceDirection", [](Call& c) {
    if (c.number(0) != kNoValue) c.assign({"Loop"});
  });
  model.add("Character::FollowCharacter", [](Call& c) { c.assign({"Following"}); });
  model.add("Character::LockView,LockViewAligned,LockViewFrame,LockViewOffset,LockViewAnchored",
            [](Call& c) { lock_view(c); });
  model.add("Character::UnlockView", [](Call& c) {
    if (c.number(0, 1) != 0) stop_walking(c.world, c.self);
    c.self.set("view is locked", false);
    show_view(c.world, c.self, c.self.number("NormalView"));
  });
  model.add("Character::ChangeView", [](Call& c) {
    require_loop(c.world, c.number(0), 0);
    c.assign({"NormalView"});
    show_view(c.world, c.self, c.number(0));
  });
  model.add("Character::SetIdleView", [](Call& c) { c.assign({"IdleView", "IdleDelay"}); });
  model.add("Character,Object,Overlay::Tint", [](Call& c) {
    c.assign({"TintRed", "TintGreen", "TintBlue", "TintSaturation", "TintLuminance"});
    c.self.set("HasExplicitTint", true);
  });
  model.add("Character,Object,Overlay::RemoveTint",
            [](Call& c) { c.self.set("HasExplicitTint", false); });
  model.add("Character,Object,Overlay::SetLightLevel", [](Call& c) { c.assign({"LightLevel"}); });
  model.add("Region::Tint", [](Call& c) {
    c.assign({"TintRed", "TintGreen", "TintBlue", "TintSaturation", "TintLuminance"});
    c.self.set("TintEnabled", true);
  });
}

}  // namespace ccs::stand_in
