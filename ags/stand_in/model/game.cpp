// The game as a whole: its counts, names, custom properties, options and score.
#include <fmt/core.h>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

// Gives its key.
std::string require_property(const Call& c, bool is_text) {
  std::string key = property_key(c.text(0));
  const auto known = c.world.setup.properties.find(key);
  if (c.world.setup.is_default_game) return key;
  if (known == c.world.setup.properties.end())
    refuse(fmt::format("the game has no custom property '{}'", c.text(0)));
  if ((known->second.as<std::string>() != nullptr) != is_text)
    refuse(fmt::format("the custom property '{}' is {}text", c.text(0), is_text ? "not " : ""));
  return key;
}

Value get_property(Call& c) {
  const bool is_text = c.member.key != "GetProperty";
  const std::string key = require_property(c, is_text);
  if (const Value* own = c.self.find(key)) return *own;
  const auto first = c.world.setup.properties.find(key);
  return first != c.world.setup.properties.end() ? first->second : c.guess(is_text ? Value("") : 0);
}

Thing* find_by_name(const Call& c) {
  Thing* thing = c.world.named(c.text(0));
  if (thing == nullptr) return nullptr;
  const std::string& owner = c.member.owner;
  const bool is_control = thing->parent != nullptr;
  return (is_control ? owner == "GUIControl" : thing->type.ends_with(owner)) ? thing : nullptr;
}

// Each of these has a number, and functions to get and to set it.
template <const char* Name>
Value numbered_value(Call& c) {
  const std::string key = indexed(Name, c.number(0));
  const Value before = c.world.game.get(key);
  if (c.member.key.starts_with("Set")) c.world.game.set(key, c.value(1));
  return before.is_null() ? Value("") : before;
}

constexpr char kOption[] = "Option", kGlobalInt[] = "GlobalInt", kGlobalText[] = "GlobalStrings";

}  // namespace

void model_game(Model& model) {
  const std::string owners =
      "AudioClip,Character,Dialog,GUI,GUIControl,Hotspot,InventoryItem,Object,Region,Room,"
      "WalkableArea,Walkbehind::";
  model.add_behaviour(owners + "GetProperty,GetTextProperty,GetPropertyText", get_property);
  model.add(owners + "SetProperty,SetTextProperty", [](Call& c) {
    c.self.set(require_property(c, c.member.key != "SetProperty"), c.value(1));
    return true;
  });
  model.add(owners + "GetByName,GetByScriptName", [](Call& c) { return find_by_name(c); });
  model.add(
      "Game::get_AudioClipCount,get_CharacterCount,get_DialogCount,get_FontCount,get_GUICount",
      [](Call& c) {
        return c.world.setup.lists.at(c.key().substr(0, c.key().rfind("Count"))).size();
      });
  model.add("Game::get_InventoryItemCount",
            [](Call& c) { return c.world.all("InventoryItem").size() - 1; });
  model.add("Game::get_MouseCursorCount", [](Call& c) { return c.world.all("Cursor").size(); });

  model.add("Game::DoOnceOnly", [](Call& c) { return c.world.done_once.insert(c.text(0)).second; });
  model.add("Game::ResetDoOnceOnly", [](Call& c) { c.world.done_once.clear(); });
  model.add("GiveScore", [](Call& c) {
    c.world.fields.set("score", std::int64_t{c.world.fields.number("score")} + c.number(0));
    send_event(c.world, GameEvent::GotScore, {c.number(0)});
  });
  model.add_behaviour("GetGameOption,SetGameOption", numbered_value<kOption>);
  model.add_behaviour("GetGlobalInt,SetGlobalInt", numbered_value<kGlobalInt>);
  model.add_behaviour("GetGlobalString,SetGlobalString", numbered_value<kGlobalText>);
  model.add("Game::GetColorFromRGB,GetColorFromRGBA", [](Call& c) {
    const auto part = [&](std::size_t i) {
      return static_cast<std::uint32_t>(c.number(i, -1)) & 0xFF;
    };
    if (c.world.setup.dialect == Dialect::Ags3)
      return (part(0) >> 3 << 11) | (part(1) >> 2 << 5) | (part(2) >> 3);
    return part(3) << 24 | part(0) << 16 | part(1) << 8 | part(2);
  });
}

}  // namespace ccs::stand_in
