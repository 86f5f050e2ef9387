#include "ags/stand_in/model/model.h"

#include <fmt/core.h>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

// What a test has set comes before what would be worked out.
std::optional<Value> known_value(const Call& c, std::string_view key) {
  if (const auto own = c.self.values.find(key); own != c.self.values.end()) return own->second;
  if (key == "ID") return c.self.id;
  if (key == "ScriptName") return c.self.part->name;
  if (c.member.behaviour != nullptr) return std::nullopt;
  const auto first = c.self.part->values.find(key);
  return first != c.self.part->values.end() ? std::optional(first->second) : std::nullopt;
}

}  // namespace

void Model::add_behaviour(std::string_view names, Behaviour behaviour) {
  for (const std::string_view part : bundle::split(names, ' ')) {
    const std::size_t colons = part.find("::");
    const bool has_owner = colons != std::string_view::npos;
    for (const std::string_view member :
         bundle::split(part.substr(has_owner ? colons + 2 : 0), ',')) {
      for (const std::string_view owner :
           bundle::split(part.substr(0, has_owner ? colons : 0), ','))
        behaviours_[fmt::format("{}{}{}", owner, has_owner ? "::" : "", member)] = behaviour;
    }
  }
}

Member Model::find(std::string_view name) const {
  Member member{std::string(name), "", std::string(name)};
  if (const auto found = behaviours_.find(name); found != behaviours_.end())
    member.behaviour = found->second;
  const std::size_t colons = name.find("::");
  if (colons == std::string_view::npos) return member;
  member.owner = name.substr(0, colons);
  member.key = name.substr(colons + 2);
  for (const std::string_view prefix : {"get_", "geti_", "set_", "seti_"}) {
    if (!member.key.starts_with(prefix)) continue;
    member.kind = prefix.starts_with('g') ? Member::Kind::Getter : Member::Kind::Setter;
    member.key.erase(0, prefix.size());
    break;
  }
  return member;
}

Value Call::value(std::size_t index) const {
  return index < arguments.size() ? arguments[index] : Value();
}

int Call::number(std::size_t index, int if_absent) const {
  return index < arguments.size() ? arguments[index].number() : if_absent;
}

std::string Call::text(std::size_t index) const {
  if (value(index).is_null())
    throw_error(Problem::NullString, fmt::format("{} was given a null text", member.spelling()));
  return arguments[index].text();
}

Thing& Call::thing(std::size_t index) const {
  if (Thing* given = value(index).thing()) return *given;
  throw_error(Problem::NullPointer, fmt::format("{} was given a null pointer", member.spelling()));
}

std::string Call::key() const {
  const std::size_t plain = member.kind == Member::Kind::Setter ? 1 : 0;
  return arguments.size() > plain ? indexed(member.key, number(0)) : member.key;
}

void Call::assign(std::initializer_list<std::string_view> keys, std::size_t first) const {
  for (const std::string_view name : keys) {
    if (first < arguments.size()) self.set(name, arguments[first++]);
  }
}

Value Call::guess(Value result) {
  is_guess = true;
  return result;
}

Value Call::run() {
  if (!self.exists && member.key != "ID") {
    refuse(fmt::format("room {} has no {}", world.room_number.value_or(-1), self.spelling()));
  }
  if (member.kind == Member::Kind::Getter) {
    if (auto known = arguments.empty() ? known_value(*this, member.key) : known_value(*this, key()))
      return *std::move(known);
  }
  if (member.behaviour != nullptr) return member.behaviour(*this);
  if (member.kind == Member::Kind::Setter && !arguments.empty()) self.set(key(), arguments.back());
  return guess({});
}

Value Call::forward(std::string_view name, Thing& object, const std::vector<Value>& values) {
  const Member other = world.model.find(name);
  Call inner{world, other, object, values};
  Value result = inner.run();
  is_guess = inner.is_guess;
  return result;
}

Value invoke(World& world, std::string_view name, Thing& self, const std::vector<Value>& values) {
  const Member member = world.model.find(name);
  return Call{world, member, self, values}.run();
}

Model model_of_engine() {
  Model model;
  for (const auto subject :
       {model_animation,     model_audio,        model_characters, model_dialogs,
        model_frames,        model_game,         model_guis,       model_idling,
        model_input,         model_interactions, model_inventory,  model_locations,
        model_old_functions, model_other_names,  model_parser,     model_pictures,
        model_rooms,         model_saves,        model_speech,     model_turning,
        model_walking}) {
    subject(model);
  }
  return model;
}

}  // namespace ccs::stand_in
