#include "ags/stand_in/store/store.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/engine/plugin_access.h"

namespace ccs::stand_in {
namespace {

using ForeignKind = ForeignType::Kind;

bool is_thing(const ForeignType& type) {
  return type.dimensions == 0 &&
         (type.kind == ForeignKind::Object || type.kind == ForeignKind::Embedded) &&
         !bundle::is_library_type(type.lineage.front());
}

// Only the Editor makes these.
bool is_part_of_game(const ForeignType& type) {
  const std::string& root = type.lineage.back();
  return !array_of(root).empty() || root == "GUIControl" || root == "AudioClip";
}

}  // namespace

// Things can refer to each other.
Store::~Store() {
  for (const ThingPtr& thing : lasting_) {
    thing->values.clear();
    thing->items.clear();
  }
}

const Part& Store::defaults_of(std::string_view type) const {
  static const Part kNothing;
  const auto found = defaults_.find(type);
  return found != defaults_.end() ? found->second : kNothing;
}

Thing& Store::add(const std::string& type, int id, const Part& part) {
  Thing& thing = *lasting_.emplace_back(std::make_shared<Thing>(type, id, part));
  thing.is_lasting = true;
  return thing;
}

ThingPtr Store::make(const std::string& type) const {
  return std::make_shared<Thing>(type, 0, defaults_of(type));
}

Thing& Store::statics(std::string_view name) {
  if (const auto found = statics_.find(name); found != statics_.end()) return *found->second;
  Thing& made = add(std::string(name), 0, defaults_of(name));
  statics_.emplace(name, &made);
  return made;
}

raw::TypeKey Store::declare(std::span<const std::string> lineage) {
  if (const auto known = types_.find(lineage.front()); known != types_.end()) return &*known;
  std::optional<raw::Base> base;
  if (lineage.size() > 1) base = raw::Base{declare(lineage.subspan(1))};
  const std::string& name = *types_.insert(lineage.front()).first;
  engine_.context().bind_type(&name, name, base);
  return &name;
}

Thing* Store::find(raw::Word handle) const {
  const auto known = by_handle_.find(handle);
  return known != by_handle_.end() ? known->second.get() : nullptr;
}

Thing* Store::thing_at(raw::Word handle, const std::string& type) {
  if (handle == 0) return nullptr;
  if (Thing* known = find(handle)) return known;
  // Nothing says when such a struct goes, so it stays.
  engine_.context().retain(handle);
  const ThingPtr& thing = lasting_.emplace_back(make(type));
  thing->handle = handle;
  by_handle_.emplace(handle, thing);
  return thing.get();
}

raw::Word Store::handle_of(Thing& thing) {
  if (thing.handle != 0) return thing.handle;
  raw::Context& context = engine_.context();
  thing.handle = context.manage(&thing, declare(lineage_of(thing.type)), *this)->handle();
  by_handle_.emplace(thing.handle, thing.shared_from_this());
  if (thing.is_lasting) context.retain(thing.handle);
  return thing.handle;
}

void Store::dispose_entity(void* entity) {
  const ThingPtr thing = static_cast<Thing*>(entity)->shared_from_this();
  by_handle_.erase(std::exchange(thing->handle, 0));
}

Value Store::from_word(raw::Word word, const ForeignType& type) {
  if (type.dimensions == 0 && type.kind < ForeignKind::Text) {
    return type.kind == ForeignKind::Float ? Value(std::bit_cast<float>(word)) : Value(word);
  }
  if (word == 0) return {};
  raw::Context& context = engine_.context();
  if (type.dimensions == 0 && type.kind <= ForeignKind::String)
    return std::string(context.text_at(word));
  // To a test, whose header marks nothing as built in, a thing may look like any struct.
  if (Thing* known = find(word)) return known;
  if (is_thing(type)) return thing_at(word, type.lineage.front());
  // A struct that is not managed, such as `mouse`, has no handle.
  if (type.kind == ForeignKind::Other && type.dimensions == 0) return {};
  return Object(context.control_block(word, nullptr));
}

raw::Word Store::copy_of(Point point, const ForeignType& type) {
  const raw::Rooted copy =
      new_struct(engine_, has_typed_objects_ ? type.lineage.front() : "", type.size);
  std::memcpy(engine_.context().memory_at(copy), &point,
              std::min<std::size_t>(sizeof point, type.size));
  return copy;
}

raw::Word Store::to_word(const Value& value, const ForeignType& type) {
  if (type.dimensions == 0 && type.kind < ForeignKind::Text) {
    return type.kind == ForeignKind::Float ? std::bit_cast<raw::Word>(value.real())
                                           : static_cast<raw::Word>(value.number());
  }
  if (value.is_null()) return 0;
  raw::Context& context = engine_.context();
  if (type.dimensions == 0 && type.kind <= ForeignKind::String)
    return context.new_string(value.text());
  if (const auto* object = value.as<Object>())
    return context.handle_of(object->control_block().get());
  if (const auto* point = value.as<Point>(); point != nullptr && type.kind == ForeignKind::Copied)
    return copy_of(*point, type);
  return type.dimensions == 0 && value.thing() != nullptr ? handle_of(*value.thing()) : 0;
}

Value Store::harmless(const ForeignType& type) {
  if (type.dimensions > 0) {
    const raw::ScriptType element = script_type_of(type.kind, type.dimensions - 1);
    raw::Context& context = engine_.context();
    return Object(context.control_block(context.new_array(element, 0), nullptr));
  }
  if (type.kind == ForeignKind::Text || type.kind == ForeignKind::String) return "";
  if (type.kind == ForeignKind::Copied) return Point();
  // A DateTime is the library's own.
  if (!is_thing(type) || is_part_of_game(type) || type.lineage.front() == "DateTime") return {};
  declare(type.lineage);
  return make(type.lineage.front()).get();
}

}  // namespace ccs::stand_in
