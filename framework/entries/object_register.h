// The game objects and their factories.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ccscript/game_objects.h"
#include "framework/events/event_archive.h"

namespace ccs::framework {

class ObjectRegister final : public GameObjects {
 public:
  struct Record {
    GameObject object;
    Object handle{};  // For script, which may compare them. Made when first needed.
  };
  struct Saved {
    std::int32_t last_id = 0;
    std::vector<Record> records{};
  };

  // `on_gone` is called for each object as soon as it can no longer be found.
  explicit ObjectRegister(std::function<void(GameObjectId)> on_gone)
      : on_gone_(std::move(on_gone)) {}

  Result<void> add_factory(GameObjectFactory factory, std::string owner) override;
  GameObjectId add(GameObject object) override;
  bool destroy(GameObjectId id) override;
  const GameObject* find(GameObjectId id) const override;
  const GameObject* find(std::string_view name) const override;
  std::vector<GameObjectId> list() const override;

  // Fails if there is none.
  Result<std::shared_ptr<const GameObjectFactory>> find_factory(std::string_view type) const;
  // Throws Error at a limit, and what the factory throws.
  GameObjectId create(const GameObjectFactory& factory, std::string name, std::string creator,
                      std::span<const EventValue> arguments);
  // Throws Error if there is none.
  const GameObject& require(GameObjectId id) const;
  Record* find_record(GameObjectId id);

  void rename_creator(std::string_view from, const std::string& to);
  void destroy_those_of_entries();
  void remove_owners(const std::function<bool(std::string_view)>& is_removed);
  // No factory is told.
  void forget_all() { adopt({}); }

  void write(ArchiveWriter& archive) const;
  static Saved read(ArchiveReader& archive);
  // No factory is told: the host restores its own side.
  void adopt(Saved saved);

 private:
  struct OwnedFactory {
    std::shared_ptr<const GameObjectFactory> factory;  // It may be removed while it is called.
    std::string owner;
  };

  std::optional<GameObject> take(GameObjectId id);

  std::function<void(GameObjectId)> on_gone_;
  std::map<std::string, OwnedFactory, std::less<>> factories_;
  std::map<GameObjectId, Record> records_;
  std::set<std::pair<std::string_view, GameObjectId>> names_;  // The text is the record's.
  std::int32_t last_id_ = 0;
};

}  // namespace ccs::framework
