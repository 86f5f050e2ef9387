// Binds GameObject.
#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "framework/entries/entities.h"
#include "framework/entries/runner.h"
#include "runtime/engine/engine_access.h"
#include "support/diagnostics.h"

namespace ccs::framework {
namespace {

using Handle = Ref<ScriptGameObject>;

std::string calling_entry(const Runner& runner) {
  const Entry* entry = runner.entries.find(runner.engine.calling_module());
  return entry != nullptr ? entry->manifest.id : "";
}

// As a float, the bits of such an int are NaN, or less than 1e-28.
bool is_surely_int(std::int32_t bits) { return bits > -(1 << 22) && bits < (1 << 28); }

// Whether the bits make a float of an everyday size.
bool may_be_float(std::int32_t bits) {
  const float size = std::abs(std::bit_cast<float>(bits));
  return size >= 1e-4F && size <= 1e7F;
}

// Of the ints that may_be_float() takes, one in a thousand passes this too.
bool is_surely_float(std::int32_t bits) {
  constexpr std::size_t kMostDigits = 4;
  const std::string text = fmt::format("{}", std::bit_cast<float>(bits));
  const std::string digits =
      text.substr(0, text.find_last_not_of("0.") + 1).substr(text.find_first_not_of("-0."));
  return digits.size() - (digits.find('.') != std::string::npos ? 1 : 0) <= kMostDigits;
}

// Values have no tags, so this goes by their bits.
EventValue read_argument(Runner& runner, const GameObjectFactory& factory, const Varargs& given,
                         std::size_t index) {
  const auto bits = given.get<std::int32_t>(index);
  const Pointee pointee = pointee_of(runner.engine, static_cast<raw::Word>(bits));
  EventValue argument = factory.parameters[index];
  const auto mismatch = [&](std::string_view found) {
    return diagnose(Problem::WrongArgument,
                    fmt::format("a {} takes {} as argument {} after its name, but gets {}",
                                factory.type, describe_type(argument), index + 1, found));
  };
  if (pointee == Pointee::Object) throw Error({mismatch("an object")});
  if (std::holds_alternative<std::string>(argument)) {
    if (pointee == Pointee::Nothing) throw Error({mismatch(bits == 0 ? "0 or null" : "a number")});
  } else if (pointee == Pointee::Text) {
    throw Error({mismatch("a String")});
  } else if (std::holds_alternative<float>(argument)) {
    if (is_surely_int(bits)) return static_cast<float>(bits);
  } else if (may_be_float(bits)) {
    const std::string number = fmt::format("the float {}", std::bit_cast<float>(bits));
    if (is_surely_float(bits)) throw Error({mismatch(number)});
    runner.succeeds(mismatch("what looks like " + number));
  }
  std::visit([&]<typename T>(T& value) { value = given.get<T>(index); }, argument);
  return argument;
}

std::vector<EventValue> read_arguments(Runner& runner, const GameObjectFactory& factory,
                                       const Varargs& given) {
  std::vector<EventValue> arguments = factory.parameters;
  if (given.size() > arguments.size()) {
    throw_error(Problem::TooManyArguments,
                fmt::format("a {} takes {} arguments after its name, but gets {}", factory.type,
                            arguments.size(), given.size()));
  }
  for (std::size_t i = 0; i < given.size(); ++i) {
    arguments[i] = read_argument(runner, factory, given, i);
  }
  return arguments;
}

void bind_static_members(Runner& runner, TypeBinder<ScriptGameObject>& type) {
  const auto create = [&runner](std::string_view kind, std::string name, Varargs given) -> Handle {
    const auto factory = runner.objects.find_factory(kind);
    if (!runner.succeeds(factory.diagnostics())) return nullptr;
    return handle_of(runner,
                     runner.objects.create(**factory, std::move(name), calling_entry(runner),
                                           read_arguments(runner, **factory, given)));
  };
  const auto find = [&runner](std::string_view name) -> Handle {
    const GameObject* object = runner.objects.find(name);
    return object != nullptr ? handle_of(runner, object->id) : nullptr;
  };
  type.static_method("Create(type, name, ...)", create)
      .static_method("Find(name)", find)
      .static_method("FindById(id)",
                     [&runner](std::int32_t id) { return handle_of(runner, GameObjectId{id}); });
}

}  // namespace

Ref<ScriptGameObject> handle_of(Runner& runner, GameObjectId id) {
  ObjectRegister::Record* record = runner.objects.find_record(id);
  if (record == nullptr) return nullptr;
  if (record->handle) return Handle(record->handle);
  // Making it can dispose of the host's entities, which may destroy game objects.
  Handle handle = runner.engine.make<ScriptGameObject>(ScriptGameObject{id});
  if (record = runner.objects.find_record(id); record != nullptr) record->handle = handle;
  return handle;
}

void bind_object_api(Runner& runner) {
  const auto object_of = [&runner](const ScriptGameObject& self) -> const GameObject& {
    return runner.objects.require(self.id);
  };
  const auto address = [&runner, object_of](const ScriptGameObject& self) {
    const auto instances = runner.actors.of(object_of(self).id);
    return instances.empty() ? std::nullopt : std::optional(instances.front()->address);
  };
  const auto destroy = [&runner](const ScriptGameObject& self) {
    const GameObject* object = runner.objects.find(self.id);
    if (object == nullptr) return false;
    const bool is_own = !object->creator.empty() && object->creator == calling_entry(runner);
    return (is_own || object->scripts_may_destroy) && runner.objects.destroy(self.id);
  };
  TypeBinder<ScriptGameObject> type = runner.engine.bind_type<ScriptGameObject>("GameObject");
  type.attribute("Id",
                 [](const ScriptGameObject& self) { return static_cast<std::int32_t>(self.id); })
      .attribute("IsValid",
                 [&runner](const ScriptGameObject& self) {
                   return runner.objects.find(self.id) != nullptr;
                 })
      .attribute("Name", [=](const ScriptGameObject& self) { return object_of(self).name; })
      .attribute("Type", [=](const ScriptGameObject& self) { return object_of(self).type; })
      .attribute("Interface",
                 [=](const ScriptGameObject& self) { return object_of(self).script_interface; })
      .attribute("Address", address)
      .method("Destroy", destroy);
  bind_static_members(runner, type);
}

}  // namespace ccs::framework
