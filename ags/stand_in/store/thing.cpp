#include "ags/stand_in/store/thing.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "support/value_text.h"

namespace ccs::stand_in {
namespace {

struct ScriptArray {
  std::string_view name;
  std::string_view type;
};

constexpr auto kScriptArrays = std::to_array<ScriptArray>({{"character", "Character"},
                                                           {"dialog", "Dialog"},
                                                           {"gui", "GUI"},
                                                           {"gui", "TextWindowGUI"},
                                                           {"hotspot", "Hotspot"},
                                                           {"inventory", "InventoryItem"},
                                                           {"object", "Object"},
                                                           {"region", "Region"},
                                                           {"walkarea", "WalkableArea"},
                                                           {"walkbehind", "Walkbehind"}});

constexpr auto kControlTypes = std::to_array<std::string_view>(
    {"Button", "InvWindow", "Label", "ListBox", "Slider", "TextBox"});

}  // namespace

Value::Value(Thing* thing) {
  if (thing != nullptr) data_ = thing->shared_from_this();
}

int Value::number() const {
  if (const auto* number = as<int>()) return *number;
  const auto* text = as<std::string>();
  return text != nullptr ? static_cast<int>(std::strtol(text->c_str(), nullptr, 10)) : 0;
}

float Value::real() const {
  const auto* real = as<float>();
  return real != nullptr ? *real : static_cast<float>(number());
}

std::string Value::text() const {
  if (const auto* text = as<std::string>()) return *text;
  return as<int>() != nullptr ? std::to_string(number()) : "";
}

Thing* Value::thing() const {
  const auto* thing = as<ThingPtr>();
  return thing != nullptr ? thing->get() : nullptr;
}

std::string Value::spelling() const {
  if (is_null()) return "null";
  if (as<int>() != nullptr) return text();
  if (as<float>() != nullptr) return float_text(real());
  if (as<std::string>() != nullptr) return in_quotes(text());
  return thing() != nullptr ? thing()->spelling() : "an object";
}

std::string indexed(std::string_view name, int index) { return fmt::format("{}[{}]", name, index); }

int Part::number(std::string_view key) const {
  const auto found = values.find(key);
  return found != values.end() ? found->second.number() : 0;
}

const Value* Thing::find(std::string_view key) const {
  if (const auto own = values.find(key); own != values.end()) return &own->second;
  const auto first = part->values.find(key);
  return first != part->values.end() ? &first->second : nullptr;
}

Value Thing::get(std::string_view key) const {
  const Value* value = find(key);
  return value != nullptr ? *value : Value();
}

int Thing::number(std::string_view key) const {
  const Value* value = find(key);
  return value != nullptr ? value->number() : 0;
}

void Thing::set(std::string_view key, Value value) {
  if (const auto own = values.find(key); own != values.end()) {
    own->second = std::move(value);
  } else {
    values.emplace(key, std::move(value));
  }
}

std::string Thing::spelling() const {
  if (!part->name.empty()) return part->name;
  if (parent != nullptr) return parent->spelling() + indexed(".Controls", id);
  return is_lasting && !array_of(type).empty() ? indexed(array_of(type), id) : type;
}

std::vector<std::string> lineage_of(const std::string& type) {
  if (std::ranges::count(kControlTypes, type) != 0) return {type, "GUIControl"};
  if (type == "TextWindowGUI") return {type, "GUI"};
  if (type == "AnimatedOverlay") return {type, "Overlay"};
  return {type};
}

std::string_view array_of(std::string_view type) {
  const auto* found = std::ranges::find(kScriptArrays, type, &ScriptArray::type);
  return found != kScriptArrays.end() ? found->name : "";
}

std::string_view type_in_array(std::string_view array) {
  const auto* found = std::ranges::find(kScriptArrays, array, &ScriptArray::name);
  return found != kScriptArrays.end() ? found->type : "";
}

}  // namespace ccs::stand_in
