// The things in a game that script can create, find and destroy. This is only a register: what an
// object is, the host keeps under its id. A ScriptHost has one. docs/modules.md is the guide.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/bus.h"
#include "ccscript/diagnostic.h"
#include "ccscript/object.h"

namespace ccs {

// Counts from 1, and is not used again.
enum class GameObjectId : std::int32_t {};

struct GameObject {
  std::string type;
  std::string name{};
  Object script_interface{};  // An entity, an executor's instance, or null.
  bool scripts_may_destroy = false;
  // The register sets these.
  GameObjectId id{};
  std::string creator{};  // The id of the entry that made it, which may always destroy it.
};

struct GameObjectFactory {
  std::string type;
  // What script passes after the type and the name. These give the arguments their types, and their
  // values if they are left out.
  std::vector<EventValue> parameters{};
  // Gives the script interface, or null. If it throws, there is no object, and the script stops.
  std::function<Object(const GameObject&, std::span<const EventValue> arguments)> create{};
  // For any object of the type, which can no longer be found. It must not throw. May be empty.
  std::function<void(const GameObject&)> destroy{};
};

class GameObjects {
 public:
  // Fails for a type that has one. The objects of its type go when its owner is removed.
  virtual Result<void> add_factory(GameObjectFactory factory, std::string owner = {}) = 0;

  // Enters an object that the host has made itself. Throws Error once the ids have run out.
  virtual GameObjectId add(GameObject object) = 0;
  // Its executor instances go with it. False if it was gone already.
  virtual bool destroy(GameObjectId id) = 0;

  // Null if there is none, and good until it is destroyed. Of several of one name, the oldest.
  virtual const GameObject* find(GameObjectId id) const = 0;
  virtual const GameObject* find(std::string_view name) const = 0;
  // The oldest first.
  virtual std::vector<GameObjectId> list() const = 0;

 protected:
  ~GameObjects() = default;
};

}  // namespace ccs
