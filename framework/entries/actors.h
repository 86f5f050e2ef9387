// Gives entries and executor instances their contexts and mailboxes, and hands them their messages.
// A message does not wait for a phase, which may be waiting for it, only for earlier messages.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/entries/lifecycle.h"
#include "framework/events/event_bus.h"

namespace ccs::framework {

std::string address_of(std::string_view entry, GameObjectId game_object);

class Actors {
 public:
  Actors(Engine& engine, EventBus& bus, Lifecycle& lifecycle, const TimeAllowance& allowance)
      : engine_(engine), bus_(bus), lifecycle_(lifecycle), allowance_(allowance) {}

  // For the entry itself, or for its instance on a game object. It is subscribed to the topics of
  // the manifest. Throws Error if its address is taken.
  std::shared_ptr<Actor> open(Entry& entry, GameObjectId game_object = {});
  // Gives the one that there is, or makes it. Throws Error.
  std::shared_ptr<Actor> instantiate(Entry& executor, GameObjectId game_object);
  void close(std::span<const std::shared_ptr<Actor>> actors);

  // In the order in which they get what is published.
  std::vector<const Actor*> all() const;
  std::shared_ptr<Actor> find(std::string_view address) const;
  std::vector<std::shared_ptr<Actor>> of(const Entry& entry) const;
  std::vector<std::shared_ptr<Actor>> of(GameObjectId game_object) const;

  // Whose a call is: the instance's, if it is a method of one, and else that of the function's
  // entry, which may be null. An instance that has ended in this frame gives a closed actor.
  std::shared_ptr<Actor> owner_of(const Entry* entry, const Object& object) const;
  void forget_ended_instances() { ended_.clear(); }

  void set_self(const std::shared_ptr<Actor>& actor, Object self);
  // For when the topics in its manifest have changed.
  void resubscribe(Actor& actor, const std::vector<std::string>& old_topics);
  // For when its manifest has another class, which is not the old one renamed.
  void change_class(const std::shared_ptr<Actor>& actor, const std::string& old_class);
  // For when its manifest has another id. Throws Error if the new address is taken.
  void readdress(const std::shared_ptr<Actor>& actor);

  void hold(const std::shared_ptr<Actor>& actor, Message message);
  // Hands over what was held for those that are free again.
  void deliver_held();

 private:
  void receive(const std::shared_ptr<Actor>& actor, const Message& message);
  void hand_over(const std::shared_ptr<Actor>& actor, Message message);

  Engine& engine_;
  EventBus& bus_;
  Lifecycle& lifecycle_;
  const TimeAllowance& allowance_;  // Once it is spent, messages are held.
  std::map<std::string, std::shared_ptr<Actor>, std::less<>> actors_;  // By address.
  std::multimap<GameObjectId, std::shared_ptr<Actor>> instances_;
  std::map<const raw::ControlBlock*, std::shared_ptr<Actor>> instances_by_self_;
  // Of the instances that have ended while a script was running.
  std::map<const raw::ControlBlock*, Object> ended_;
  std::vector<std::shared_ptr<Actor>> holding_;
  std::size_t held_bytes_ = 0;  // Counted afresh in each frame.
};

}  // namespace ccs::framework
