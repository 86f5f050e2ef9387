#include "framework/entries/object_register.h"

#include <fmt/core.h>

#include <limits>

#include "framework/events/problems.h"

namespace ccs::framework {
namespace {

// For those that script creates, as the register lies outside its memory limit.
constexpr std::size_t kMostObjects = std::size_t{1} << 18;
constexpr std::size_t kLongestName = 1024;

}  // namespace

Result<void> ObjectRegister::add_factory(GameObjectFactory factory, std::string owner) {
  const std::string type = factory.type;
  if (factories_.contains(type)) {
    return diagnose(Problem::NameTaken, fmt::format("there is a factory for '{}' already", type));
  }
  factories_[type] = {std::make_shared<GameObjectFactory>(std::move(factory)), std::move(owner)};
  return {};
}

GameObjectId ObjectRegister::add(GameObject object) {
  if (last_id_ == std::numeric_limits<std::int32_t>::max()) {
    throw_error(Problem::HostLimit, "the ids of game objects have run out");
  }
  const GameObjectId id{++last_id_};
  object.id = id;
  names_.emplace(records_.emplace(id, Record{std::move(object)}).first->second.object.name, id);
  return id;
}

bool ObjectRegister::destroy(GameObjectId id) {
  const std::optional<GameObject> object = take(id);
  if (!object) return false;
  const auto factory = find_factory(object->type);
  if (factory && (*factory)->destroy) (*factory)->destroy(*object);
  return true;
}

const GameObject* ObjectRegister::find(GameObjectId id) const {
  const auto found = records_.find(id);
  return found != records_.end() ? &found->second.object : nullptr;
}

const GameObject* ObjectRegister::find(std::string_view name) const {
  const auto oldest = names_.lower_bound({name, GameObjectId{}});
  const bool is_found = !name.empty() && oldest != names_.end() && oldest->first == name;
  return is_found ? find(oldest->second) : nullptr;
}

std::vector<GameObjectId> ObjectRegister::list() const {
  std::vector<GameObjectId> ids;
  ids.reserve(records_.size());
  for (const auto& [id, record] : records_) ids.push_back(id);
  return ids;
}

Result<std::shared_ptr<const GameObjectFactory>> ObjectRegister::find_factory(
    std::string_view type) const {
  if (const auto found = factories_.find(type); found != factories_.end()) {
    return found->second.factory;
  }
  return suggesting(
      diagnose(Problem::NoSuchFactory, fmt::format("the host has no factory for '{}'", type)), type,
      factories_, [](const auto& item) -> auto& { return item.first; });
}

GameObjectId ObjectRegister::create(const GameObjectFactory& factory, std::string name,
                                    std::string creator, std::span<const EventValue> arguments) {
  if (records_.size() >= kMostObjects || name.size() > kLongestName) {
    throw_error(Problem::HostLimit,
                fmt::format("there can be {} game objects, with names of {} bytes", kMostObjects,
                            kLongestName));
  }
  GameObject object{.type = factory.type, .name = std::move(name), .creator = std::move(creator)};
  object.id = add(object);
  if (!factory.create) return object.id;
  try {
    Object made = factory.create(object, arguments);
    if (Record* record = find_record(object.id)) record->object.script_interface = std::move(made);
    return object.id;
  } catch (...) {
    take(object.id);
    throw;
  }
}

const GameObject& ObjectRegister::require(GameObjectId id) const {
  if (const GameObject* object = find(id)) return *object;
  throw_error(
      Problem::NoSuchGameObject,
      fmt::format("the game object {} is destroyed, or never was", static_cast<std::int32_t>(id)));
}

ObjectRegister::Record* ObjectRegister::find_record(GameObjectId id) {
  const auto found = records_.find(id);
  return found != records_.end() ? &found->second : nullptr;
}

void ObjectRegister::rename_creator(std::string_view from, const std::string& to) {
  for (auto& [id, record] : records_) {
    if (record.object.creator == from) record.object.creator = to;
  }
}

void ObjectRegister::destroy_those_of_entries() {
  for (const GameObjectId id : list()) {
    const GameObject* object = find(id);
    if (object != nullptr && !object->creator.empty()) destroy(id);
  }
}

void ObjectRegister::remove_owners(const std::function<bool(std::string_view)>& is_removed) {
  for (const GameObjectId id : list()) {
    const GameObject* object = find(id);
    const auto factory = object != nullptr ? factories_.find(object->type) : factories_.end();
    if (factory != factories_.end() && is_removed(factory->second.owner)) destroy(id);
  }
  std::erase_if(factories_, [&](const auto& item) { return is_removed(item.second.owner); });
}

void ObjectRegister::write(ArchiveWriter& archive) const {
  archive.number(static_cast<std::uint32_t>(last_id_)).number(records_.size());
  for (const auto& [id, record] : records_) {
    const GameObject& object = record.object;
    archive.text(object.type).text(object.name).object(object.script_interface);
    archive.number(object.scripts_may_destroy ? 1 : 0).number(static_cast<std::uint32_t>(id));
    archive.text(object.creator).object(record.handle);
  }
}

ObjectRegister::Saved ObjectRegister::read(ArchiveReader& archive) {
  const std::uint64_t last_id = archive.number(std::numeric_limits<std::int32_t>::max());
  const auto read_record = [&] {
    return Record{{archive.text(), archive.text(), archive.object(), archive.flag(),
                   static_cast<GameObjectId>(archive.number(last_id)), archive.text()},
                  archive.object()};
  };
  return {static_cast<std::int32_t>(last_id), archive.list(read_record)};
}

void ObjectRegister::adopt(Saved saved) {
  last_id_ = saved.last_id;
  names_.clear();
  records_.clear();
  for (Record& record : saved.records) {
    const GameObjectId id = record.object.id;
    names_.emplace(records_.emplace(id, std::move(record)).first->second.object.name, id);
  }
}

std::optional<GameObject> ObjectRegister::take(GameObjectId id) {
  auto node = records_.extract(id);
  if (!node) return std::nullopt;
  names_.erase({node.mapped().object.name, id});
  on_gone_(id);
  return std::move(node.mapped().object);
}

}  // namespace ccs::framework
