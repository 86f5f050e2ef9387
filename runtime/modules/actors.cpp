#include "runtime/modules/actors.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/engine_access.h"
#include "runtime/modules/entities.h"
#include "runtime/modules/problems.h"

namespace ccs::modules {
namespace {

// No package or language has this name.
constexpr const char* kOwnerOfMailboxes = "<entries>";

std::string address_of(const Entry& entry, GameObjectId game_object) {
  if (game_object == GameObjectId{}) return entry.manifest.id;
  return fmt::format("{}#{}", entry.manifest.id, static_cast<std::int32_t>(game_object));
}

std::size_t held_size(const Message& message) { return sizeof(Message) + text_size(message); }

bool takes_messages(const Actor& actor) {
  const Entry* entry = actor.entry;
  return entry != nullptr && entry->is_active() && entry->handlers.on_message;
}

}  // namespace

std::shared_ptr<Actor> Actors::open(Entry& entry, GameObjectId game_object) {
  auto actor = std::make_shared<Actor>(Actor{&entry, address_of(entry, game_object), game_object});
  actor->context = engine_.make<ScriptContext>(ScriptContext{{entry.manifest.id}, actor->address});
  actor->mailbox = *bus_.open_mailbox(
      actor->address, [this, actor](const Message& message) { receive(actor, message); },
      kOwnerOfMailboxes);
  actors_.emplace(actor->address, actor);
  if (game_object != GameObjectId{}) instances_.emplace(game_object, actor);
  resubscribe(*actor, {});
  return actor;
}

std::shared_ptr<Actor> Actors::instantiate(Entry& executor, GameObjectId game_object) {
  const std::string address = address_of(executor, game_object);
  std::shared_ptr<Actor> actor = find(address);
  if (actor != nullptr && actor->self) return actor;
  Object self = *lifecycle_.new_instance(executor);
  if (actor == nullptr) actor = open(executor, game_object);
  actor->self = std::move(self);
  return actor;
}

void Actors::close(std::span<const std::shared_ptr<Actor>> actors) {
  for (const std::shared_ptr<Actor>& actor : actors) {
    bus_.remove(actor->mailbox);
    actors_.erase(actor->address);
    const auto [first, last] = instances_.equal_range(actor->game_object);
    const auto instance =
        std::find_if(first, last, [&](auto& item) { return item.second == actor; });
    if (instance != last) instances_.erase(instance);
    *actor = {};
  }
  if (!actors.empty()) lifecycle_.cancel_orphans();
}

std::vector<const Actor*> Actors::all() const {
  std::vector<const Actor*> found;
  found.reserve(actors_.size());
  for (const auto& [address, actor] : actors_) found.push_back(actor.get());
  std::ranges::sort(found, {}, &Actor::mailbox);
  return found;
}

std::shared_ptr<Actor> Actors::find(std::string_view address) const {
  const auto found = actors_.find(address);
  return found != actors_.end() ? found->second : nullptr;
}

std::vector<std::shared_ptr<Actor>> Actors::of(const Entry& entry) const {
  std::vector<std::shared_ptr<Actor>> found;
  if (entry.actor != nullptr) found.push_back(entry.actor);
  for (const auto& [game_object, actor] : instances_) {
    if (actor->entry == &entry) found.push_back(actor);
  }
  return found;
}

std::vector<std::shared_ptr<Actor>> Actors::of(GameObjectId game_object) const {
  std::vector<std::shared_ptr<Actor>> found;
  for (auto [item, last] = instances_.equal_range(game_object); item != last; ++item) {
    found.push_back(item->second);
  }
  return found;
}

void Actors::resubscribe(const Actor& actor, const std::vector<std::string>& old_topics) {
  const Manifest& manifest = actor.entry->manifest;
  if (manifest.is_executor && actor.game_object == GameObjectId{}) return;
  for (const std::string& topic : old_topics) {
    if (std::ranges::count(manifest.topics, topic) == 0) bus_.unsubscribe(actor.address, topic);
  }
  for (const std::string& topic : manifest.topics) {
    if (std::ranges::count(old_topics, topic) == 0) bus_.subscribe(actor.address, topic).check();
  }
}

void Actors::hold(const std::shared_ptr<Actor>& actor, Message message) {
  if (actor->held.empty()) holding_.push_back(actor);
  held_bytes_ += held_size(message);
  actor->held.push_back(std::move(message));
}

void Actors::deliver_held() {
  // NOLINTNEXTLINE(modernize-loop-convert): it can grow.
  for (std::size_t i = 0; i < holding_.size(); ++i) {
    const std::shared_ptr<Actor> actor = holding_[i];
    while (!actor->is_reading && !actor->held.empty() && !allowance_.is_spent()) {
      Message message = std::move(actor->held.front());
      actor->held.pop_front();
      hand_over(actor, std::move(message));
    }
  }
  std::erase_if(holding_, [](const auto& actor) { return actor->held.empty(); });
  held_bytes_ = 0;
  for (const std::shared_ptr<Actor>& actor : holding_) {
    for (const Message& message : actor->held) held_bytes_ += held_size(message);
  }
}

void Actors::receive(const std::shared_ptr<Actor>& actor, const Message& message) {
  if (!takes_messages(*actor)) return;
  if (actor->entry->manifest.is_executor && actor == actor->entry->actor) {
    for (const std::shared_ptr<Actor>& instance : of(*actor->entry)) {
      if (instance != actor) receive(instance, message);
    }
  } else if (!actor->is_reading && actor->held.empty() && !allowance_.is_spent()) {
    hand_over(actor, message);
  } else if (actor->held.size() < queue_limit_ && held_bytes_ < kMostQueuedBytes) {
    hold(actor, message);
  } else {
    throw Error({as_warning(error(
        kQueueFull, fmt::format("a message '{}' is dropped, as too many wait for OnMessage of '{}'",
                                message.topic, actor->address)))});
  }
}

void Actors::hand_over(const std::shared_ptr<Actor>& actor, Message message) {
  if (!takes_messages(*actor)) return;
  const Handler<Object, Object>& handler = actor->entry->handlers.on_message;
  // The handler may close the actor.
  const Object context = actor->context;
  Object object;
  const Result<void> made = catching([&] {
    if (handler.method && !actor->self) actor->self = *lifecycle_.new_instance(*actor->entry);
    Charge charge = charge_for(engine_, text_size(message));
    object = engine_.make<ScriptMessage>(ScriptMessage{std::move(message), std::move(charge)});
  });
  actor->is_reading = true;
  lifecycle_.track(made ? handler.start(Object(actor->self), object, context) : made.diagnostics(),
                   {Waiter::Kind::Message, actor});
}

}  // namespace ccs::modules
