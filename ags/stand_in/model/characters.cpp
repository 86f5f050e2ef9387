// Who the player is, and which view a character shows.
#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

void show_view(World& world, Thing& character, int view) {
  stop_idling(world, character);
  stop_animating(world, character);
  character.set("View", view);
  character.set("Frame", 0);
  const auto has_frames = [&](int loop) { return count_frames(world, character, loop) > 0; };
  if (has_frames(character.number("Loop"))) return;
  int loop = 0;
  while (find_loop(world, view, loop) != nullptr && !has_frames(loop)) ++loop;
  character.set("Loop", has_frames(loop) ? loop : 0);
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

void model_characters(Model& model) {
  model.add("Character::SetAsPlayer", [](Call& c) { set_as_player(c.world, c.self); });
  model.add("GetPlayerCharacter", [](Call& c) { return c.world.player->id; });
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
}

}  // namespace ccs::stand_in
