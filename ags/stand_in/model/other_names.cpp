// Fields and attributes that are another name for one that is modelled.
#include <algorithm>
#include <array>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

struct OtherName {
  std::string_view owner;
  std::string_view name;
  std::string_view attribute;
  std::string_view its_owner{};  // If it differs, the attribute is static.
  int offset = 0;                // Some fields count views from 0.
};

constexpr auto kOtherNames = std::to_array<OtherName>({
    {"Character", "room", "Room"},
    {"Character", "prevroom", "PreviousRoom"},
    {"Character", "loop", "Loop"},
    {"Character", "frame", "Frame"},
    {"Character", "walking", "Moving"},
    {"Character", "animating", "Animating"},
    {"Character", "name", "Name"},
    {"Character", "scrname", "ScriptName"},
    {"Character", "index_id", "ID"},
    {"Character", "talkcolor", "SpeechColor"},
    {"Character", "animspeed", "AnimationSpeed"},
    {"Character", "walkspeed", "WalkSpeedX"},
    {"Character", "baseline", "Baseline"},
    {"Character", "view", "View", "", 1},
    {"Character", "defview", "NormalView", "", 1},
    {"Character", "talkview", "SpeechView", "", 1},
    {"Character", "DisplayName", "Name"},
    {"Hotspot", "DisplayName", "Name"},
    {"InventoryItem", "DisplayName", "Name"},
    {"Object", "DisplayName", "Name"},
    {"Character", "AnimationVolume", "AudioVolume"},
    {"Object", "AnimationVolume", "AudioVolume"},
    {"mouse", "x", "x", "Mouse"},
    {"mouse", "y", "y", "Mouse"},
    {"game", "text_speed", "TextReadingSpeed", "Game"},
    {"game", "in_cutscene", "InSkippableCutscene", "Game"},
    {"game", "skipping_cutscene", "SkippingCutscene", "Game"},
    {"game", "room_width", "Width", "Room"},
    {"game", "room_height", "Height", "Room"},
    {"system", "screen_width", "Width", "Screen"},
    {"system", "screen_height", "Height", "Screen"},
    {"system", "viewport_width", "Width", "Screen"},
    {"system", "viewport_height", "Height", "Screen"},
    {"system", "color_depth", "ColorDepth", "System"},
    {"System", "ScreenWidth", "Width", "Screen"},
    {"System", "ScreenHeight", "Height", "Screen"},
    {"System", "ViewportWidth", "Width", "Screen"},
    {"System", "ViewportHeight", "Height", "Screen"},
    {"System", "FPS", "Speed", "Game"},
});

Value use_other_name(Call& c) {
  const OtherName& other = *std::ranges::find_if(kOtherNames, [&](const OtherName& known) {
    return known.name == c.member.key && known.owner == c.member.owner;
  });
  const bool is_static = !other.its_owner.empty();
  Thing& self = is_static ? c.world.store.statics(other.its_owner) : c.self;
  const std::string owner(is_static ? other.its_owner : other.owner), attribute(other.attribute);
  const auto shifted = [&](const Value& value, std::int64_t by) {
    return by != 0 ? Value(value.number() + by) : value;
  };
  if (c.member.kind == Member::Kind::Getter)
    return shifted(c.forward(owner + "::get_" + attribute, self, {}), -other.offset);
  return c.forward(owner + "::set_" + attribute, self, {shifted(c.value(0), other.offset)});
}

}  // namespace

void model_other_names(Model& model) {
  for (const OtherName& other : kOtherNames) {
    for (const char* accessor : {"::get_", "::set_"})
      model.add_behaviour(std::string(other.owner).append(accessor).append(other.name),
                          use_other_name);
  }
  model.add("Character::geti_inv",
            [](Call& c) { return c.self.number(indexed("InventoryQuantity", c.number(0))); });
  model.add("Character::seti_inv", [](Call& c) {
    if (c.number(0) > 0 && c.world.find("InventoryItem", c.number(0)) != nullptr)
      c.forward("Character::seti_InventoryQuantity", c.self, {c.value(0), c.value(1)});
  });
  model.add("Character::get_activeinv", [](Call& c) {
    const Thing* item = c.self.thing("ActiveInventory");
    return item != nullptr ? item->id : -1;
  });
  model.add("Character::set_activeinv", [](Call& c) {
    c.self.set("ActiveInventory", c.world.find("InventoryItem", c.number(0)));
  });
  model.add("Hotspot,InventoryItem,Object::GetName", [](Call& c) { return c.self.text("Name"); });
  model.add("InventoryItem::SetName", [](Call& c) { c.assign({"Name"}); });
  model.add("Button,Label,TextBox::GetText", [](Call& c) { return c.self.text("Text"); });
  model.add("Button,Label,TextBox::SetText", [](Call& c) { c.assign({"Text"}); });
}

}  // namespace ccs::stand_in
