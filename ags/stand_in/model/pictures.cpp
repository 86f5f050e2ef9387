// Sprites, drawing surfaces and overlays have sizes, but no pixels. Text has a size by estimate.
#include <fmt/core.h>

#include <algorithm>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

constexpr int kLetterWidth = 6, kLineHeight = 10;

Point size_of_picture(const Thing& thing) {
  return {thing.number("Width"), thing.number("Height")};
}

void resize(Thing& thing, Point size) {
  thing.set("Width", std::max(size.x, 1));
  thing.set("Height", std::max(size.y, 1));
}

Value new_surface(World& world, Point size) {
  const ThingPtr surface = world.store.make("DrawingSurface");
  resize(*surface, size);
  return surface.get();
}

Value new_sprite(World& world, Point size) {
  const ThingPtr sprite = world.store.make("DynamicSprite");
  resize(*sprite, size);
  auto& made = world.dynamic_sprites;
  const std::map<int, Point>& imported = world.setup.sprites;
  int slot = imported.empty() ? 0 : imported.rbegin()->first;
  if (!made.empty()) slot = made.rbegin()->first;
  slot = std::min(slot, INT32_MAX - 1) + 1;
  // Those that have gone are forgotten now and then.
  constexpr int kBetweenSweeps = 1024;
  if (slot % kBetweenSweeps == 0)
    std::erase_if(made, [](const auto& s) { return s.second.expired(); });
  made[slot] = sprite;
  sprite->set("slot", slot);
  return sprite.get();
}

// From arguments that may be left out.
Point size_or(const Call& c, std::size_t index, const Thing& whole) {
  const Point given = c.point(index);
  return given.x > 0 && given.x != kNoValue ? given : size_of_picture(whole);
}

int text_width(const std::string& text) {
  return static_cast<int>(std::min<std::size_t>(text.size(), INT16_MAX)) * kLetterWidth;
}

int text_height(const std::string& text, int width) {
  return (std::max(text_width(text) - 1, 0) / std::max(width, kLetterWidth) + 1) * kLineHeight;
}

void set_overlay_text(World& world, Thing& overlay, const std::string& text, int width) {
  overlay.set("Text", text);
  resize(overlay, {std::min(text_width(text), width), text_height(text, width)});
  overlay.set("sprite of text", new_sprite(world, size_of_picture(overlay)));
  overlay.set("Graphic", overlay.thing("sprite of text")->get("slot"));
}

Value new_overlay(Call& c) {
  const ThingPtr overlay = add_overlay(c.world, c.member.owner);
  set_position(*overlay, c.point(0));
  overlay->set("InRoom", c.member.key.starts_with("CreateRoom"));
  if (c.member.owner == "AnimatedOverlay") overlay->set("PauseWithGame", c.value(3));
  if (c.member.key.ends_with("Textual")) {
    set_overlay_text(c.world, *overlay, c.text(c.arguments.size() - 1), c.number(2));
  } else {
    c.forward("Overlay::set_Graphic", *overlay, {c.number(2)});
  }
  return overlay.get();
}

// A tint and a light level exclude each other.
void set_lighting(Call& c) {
  const bool is_tint = c.member.key == "Tint", is_light = c.member.key == "SetLightLevel";
  if (is_tint) c.assign({"TintRed", "TintGreen", "TintBlue", "TintSaturation", "TintLuminance"});
  if (is_light) c.assign({"LightLevel"});
  for (const char* key : {"HasExplicitTint", "HasTint", "TintEnabled"}) c.self.set(key, is_tint);
  for (const char* key : {"HasExplicitLight", "HasLightLevel"}) c.self.set(key, is_light);
}

void model_overlays(Model& model) {
  model.add(
      "Overlay::CreateGraphical,CreateRoomGraphical,CreateTextual,CreateRoomTextual "
      "AnimatedOverlay::CreateAnimated,CreateRoomAnimated",
      [](Call& c) { return new_overlay(c); });
  model.add("Overlay::SetText",
            [](Call& c) { set_overlay_text(c.world, c.self, c.text(3), c.number(0)); });
  model.add("Overlay::Remove", [](Call& c) { c.self.set("Valid", false); });
  model.add("Overlay::set_Graphic", [](Call& c) {
    c.assign({"Graphic"});
    resize(c.self, sprite_size(c.world, c.number(0)));
    c.self.set("GraphicWidth", c.self.get("Width"));
    c.self.set("GraphicHeight", c.self.get("Height"));
  });
  model.add("Overlay::SetPosition", [](Call& c) {
    c.assign({"X", "Y"});
    resize(c.self, size_or(c, 2, c.self));
  });
}

void model_dynamic_sprites(Model& model) {
  model.add("DynamicSprite::Create", [](Call& c) { return new_sprite(c.world, c.point(0)); });
  model.add("DynamicSprite::CreateFromExistingSprite", [](Call& c) {
    const Point size = sprite_size(c.world, c.number(0));
    if (size == Point() && !c.world.setup.is_default_game)
      refuse(fmt::format("the game has no sprite {}", c.number(0)));
    return new_sprite(c.world, size);
  });
  model.add("DynamicSprite::CreateFromBackground",
            [](Call& c) { return new_sprite(c.world, size_or(c, 3, c.world.room)); });
  model.add("DynamicSprite::CreateFromDrawingSurface",
            [](Call& c) { return new_sprite(c.world, size_or(c, 3, c.thing(0))); });
  model.add("DynamicSprite::CreateFromScreenShot",
            [](Call& c) { return new_sprite(c.world, size_or(c, 0, c.world.screen)); });
  model.add("DynamicSprite::CreateFromFile,CreateFromSaveGame",
            [](Call& c) { return c.guess(new_sprite(c.world, size_or(c, 1, c.world.screen))); });
  model.add("DynamicSprite::Resize,ChangeCanvasSize", [](Call& c) { resize(c.self, c.point(0)); });
  model.add("DynamicSprite::Crop", [](Call& c) { resize(c.self, c.point(2)); });
  model.add("DynamicSprite::Rotate", [](Call& c) { resize(c.self, size_or(c, 1, c.self)); });
  model.add("DynamicSprite::get_Graphic", [](Call& c) {
    if (c.self.is("is deleted")) refuse("the sprite has been deleted");
    return c.self.number("slot");
  });
  model.add("DynamicSprite::Delete", [](Call& c) { c.self.set("is deleted", true); });
  model.add(
      "DynamicSprite::GetDrawingSurface DrawingSurface::CreateCopy "
      "DialogOptionsRenderingInfo::get_Surface",
      [](Call& c) { return new_surface(c.world, size_of_picture(c.self)); });
}

}  // namespace

Point sprite_size(const World& world, int sprite) {
  if (const auto found = world.setup.sprites.find(sprite); found != world.setup.sprites.end())
    return found->second;
  const auto made = world.dynamic_sprites.find(sprite);
  const ThingPtr thing = made != world.dynamic_sprites.end() ? made->second.lock() : nullptr;
  return thing != nullptr && !thing->is("is deleted") ? size_of_picture(*thing) : Point();
}

ThingPtr add_overlay(World& world, const std::string& type) {
  ThingPtr overlay = world.store.make(type);
  world.overlays.push_back(overlay);
  return overlay;
}

void advance_overlays(World& world) {
  std::erase_if(world.overlays, [](const std::weak_ptr<Thing>& shown) {
    const ThingPtr overlay = shown.lock();
    if (overlay == nullptr) return true;
    const int left = overlay->number("frames left");
    if (left > 0) overlay->set("frames left", left - 1);
    if (left == 1) overlay->set("Valid", false);
    return !overlay->is("Valid");
  });
}

void model_pictures(Model& model) {
  model_overlays(model);
  model_dynamic_sprites(model);
  model.add("Character,Object,Overlay,Region::Tint,RemoveTint,SetLightLevel",
            [](Call& c) { set_lighting(c); });
  model.add("Game::geti_SpriteWidth", [](Call& c) { return sprite_size(c.world, c.number(0)).x; });
  model.add("Game::geti_SpriteHeight", [](Call& c) { return sprite_size(c.world, c.number(0)).y; });
  model.add(
      "Room::GetDrawingSurfaceForBackground Hotspot,Region,WalkableArea,Walkbehind::"
      "GetDrawingSurface GetDrawingSurfaceForWalkableArea,GetDrawingSurfaceForWalkbehind",
      [](Call& c) { return new_surface(c.world, size_of_picture(c.world.room)); });
  model.add("DrawingSurface::Release", [](Call& c) { c.self.set("Valid", false); });
  model.add("GetTextWidth", [](Call& c) { return c.guess(text_width(c.text(0))); });
  model.add("GetTextHeight", [](Call& c) { return c.guess(text_height(c.text(0), c.number(2))); });
  model.add("GetFontHeight,GetFontLineSpacing", [](Call& c) { return c.guess(kLineHeight); });
}

}  // namespace ccs::stand_in
