// Binds GameObject.
#include <fmt/core.h>

#include "runtime/engine_access.h"
#include "runtime/modules/entities.h"
#include "runtime/modules/problems.h"
#include "runtime/modules/runner.h"

namespace ccs::modules {
namespace {

using Handle = Ref<ScriptGameObject>;

std::string calling_entry(const Runner& runner) {
  const Entry* entry = runner.roster.find(runner.engine.calling_module());
  return entry != nullptr ? entry->manifest.id : "";
}

// Values have no tags, so only the usual slips show. A number is no text, and the bits of a small
// int make a float that is next to nothing or NaN. That might just be meant, so it only warns.
void check_argument(Runner& runner, const GameObjectFactory& factory, const Varargs& given,
                    std::size_t index) {
  constexpr std::int32_t kSmallInt = 1 << 22;
  const auto bits = given.get<std::int32_t>(index);
  const auto mismatch = [&](std::string_view wanted, std::string_view found) {
    return error(kWrongArgument,
                 fmt::format("a {} takes {} as argument {} after its name, but gets {}",
                             factory.type, wanted, index + 1, found));
  };
  const EventValue& parameter = factory.parameters[index];
  if (std::holds_alternative<std::string>(parameter) &&
      !may_be_text(runner.engine, static_cast<detail::Word>(bits))) {
    throw Error({mismatch("a String", bits == 0 ? "0 or null" : "a number")});
  }
  if (std::holds_alternative<float>(parameter) && bits != 0 && bits > -kSmallInt &&
      bits < kSmallInt) {
    runner.succeeds(failure(mismatch("a float", fmt::format("what looks like the int {}", bits))));
  }
}

std::vector<EventValue> read_arguments(Runner& runner, const GameObjectFactory& factory,
                                       const Varargs& given) {
  std::vector<EventValue> arguments = factory.parameters;
  if (given.size() > arguments.size()) {
    throw Error(
        {error(kTooManyArguments, fmt::format("a {} takes {} arguments after its name, but gets {}",
                                              factory.type, arguments.size(), given.size()))});
  }
  for (std::size_t i = 0; i < given.size(); ++i) {
    check_argument(runner, factory, given, i);
    std::visit([&]<typename T>(T& argument) { argument = given.get<T>(i); }, arguments[i]);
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

}  // namespace ccs::modules
