#include "ags/stand_in/model/world.h"

#include <fmt/core.h>

#include <array>

namespace ccs::stand_in {
namespace {

// These exist whatever the project has. Those of rooms take on the parts of the current one.
constexpr auto kFixedCounts = std::to_array<std::pair<const char*, int>>({{"Object", 256},
                                                                          {"Hotspot", 50},
                                                                          {"Region", 16},
                                                                          {"WalkableArea", 16},
                                                                          {"Walkbehind", 16},
                                                                          {"AudioChannel", 16},
                                                                          {"Camera", 1},
                                                                          {"Viewport", 1}});

Thing& add_thing(World& world, const Part& part, int id) {
  Thing& thing = world.store.add(part.type, id, part);
  if (!part.name.empty()) world.names.emplace(part.name, &thing);
  for (const Part& child : part.parts) {
    thing.children.push_back(&add_thing(world, child, static_cast<int>(thing.children.size())));
    thing.children.back()->parent = &thing;
  }
  return thing;
}

}  // namespace

World::World(Engine& its_engine, const Setup& its_setup, const Model& its_model, Host& its_host)
    : engine(its_engine),
      setup(its_setup),
      model(its_model),
      host(its_host),
      store(engine, setup.defaults, setup.dialect == Dialect::Ags4),
      scripts(engine, setup.dialect == Dialect::Ags3),
      game(store.statics("Game")),
      fields(store.statics("game")),
      room(store.statics("Room")),
      mouse(store.statics("Mouse")),
      screen(store.statics("Screen")) {
  for (const char* type : {"Character", "InventoryItem", "GUI", "Dialog", "AudioClip", "Cursor"}) {
    std::vector<Thing*>& list = lists[type];
    for (const Part& part : setup.lists.at(type))
      list.push_back(&add_thing(*this, part, static_cast<int>(list.size())));
  }
  for (const auto& [type, count] : kFixedCounts) {
    std::vector<Thing*>& list = lists[type];
    for (int id = 0; id < count; ++id)
      list.push_back(&store.add(type, id, store.defaults_of(type)));
  }
  player = &at("Character", setup.player);
}

const std::vector<Thing*>& World::all(std::string_view type) const {
  static const std::vector<Thing*> kNone;
  const auto found = lists.find(type);
  return found != lists.end() ? found->second : kNone;
}

Thing* World::find(std::string_view type, int id) const {
  const std::vector<Thing*>& list = all(type);
  const auto index = static_cast<std::size_t>(id);
  return index < list.size() ? list[index] : nullptr;
}

Thing& World::at(std::string_view type, int id) const {
  if (Thing* found = find(type, id)) return *found;
  refuse(fmt::format("the game has no {} with the number {}", type, id));
}

Thing* World::named(std::string_view name) const {
  if (const auto found = names.find(name); found != names.end()) return found->second;
  for (const Part& part : room.part->parts) {
    if (part.name == name && !name.empty()) return find(part.type, part.id);
  }
  return nullptr;
}

Place place_of_call(const World& world) {
  const std::vector<StackFrame> stack = world.engine.call_stack();
  return stack.empty() ? Place() : Place{stack.front().file, stack.front().line};
}

void refuse(std::string message) { throw_error(Problem::InvalidArgument, std::move(message)); }

}  // namespace ccs::stand_in
