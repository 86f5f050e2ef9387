// The things in a game that script can create, find and destroy. This is only a registry: the host
// keeps each object's own data, under its id. A ScriptHost has one. docs/modules.md is the guide.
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

// Ids count from 1, and are never reused.
enum class GameObjectId : std::int32_t {};

struct GameObject {
  std::string type;
  std::string name{};
  Object script_interface{};  // An entity, an executor's instance, or null.
  bool scripts_may_destroy = false;
  // GameObjects sets `id` and `creator`.
  GameObjectId id{};
  std::string creator{};  // The id of the entry that made it, which may always destroy it.
};

struct GameObjectFactory {
  std::string type;
  // The arguments that script passes after the type and the name. Each value here gives one
  // argument its type and its default.
  std::vector<EventValue> parameters{};
  // Returns the script interface, or null. If it throws, no object is created, and the script
  // stops.
  std::function<Object(const GameObject&, std::span<const EventValue> arguments)> create{};
  // Called when any object of the type is destroyed, after it can no longer be found. It must not
  // throw, and may be empty.
  std::function<void(const GameObject&)> destroy{};
};

class GameObjects {
 public:
  // Fails if the type already has a factory. Removing `owner` destroys the objects of that type.
  virtual Result<void> add_factory(GameObjectFactory factory, std::string owner = {}) = 0;

  // Registers an object that the host has made itself. Throws Error once the ids have run out.
  virtual GameObjectId add(GameObject object) = 0;
  // Destroys the object and its executor instances. Returns false if it was already gone.
  virtual bool destroy(GameObjectId id) = 0;

  // Returns null if there is no such object. The pointer is valid until the object is destroyed. If
  // several objects have the name, returns the oldest.
  virtual const GameObject* find(GameObjectId id) const = 0;
  virtual const GameObject* find(std::string_view name) const = 0;
  // The ids of all objects, oldest first.
  virtual std::vector<GameObjectId> list() const = 0;

 protected:
  ~GameObjects() = default;
};

}  // namespace ccs
