#include "framework/entries/actors.h"

#include <fmt/core.h>

#include <algorithm>

#include "framework/entries/entities.h"
#include "framework/events/problems.h"
#include "runtime/engine/engine_access.h"

namespace ccs::framework {
namespace {

// No package or language has this name.
constexpr const char* kOwnerOfMailboxes = "<entries>";

std::size_t held_size(const Message& message) { return sizeof(Message) + text_size(message); }

bool takes_messages(const Actor& actor) {
  const Entry* entry = actor.entry;
  return entry != nullptr && entry->is_active() && entry->handlers.on_message;
}

// Its file may be back in a moment.
bool is_out(const Actor& actor) {
  const Entry* entry = actor.entry;
  return entry != nullptr && entry->is_enabled && !entry->is_stopped && entry->is_sound() &&
         (entry->has_lost_on_message || (entry->is_away && entry->handlers.on_message));
}

}  // namespace

std::string address_of(std::string_view entry, GameObjectId game_object) {
  if (game_object == GameObjectId{}) return std::string(entry);
  return fmt::format("{}#{}", entry, static_cast<std::int32_t>(game_object));
}

std::shared_ptr<Actor> Actors::open(Entry& entry, GameObjectId game_object) {
  auto actor = std::make_shared<Actor>(
      Actor{&entry, address_of(entry.manifest.id, game_object), game_object});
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
  const std::string address = address_of(executor.manifest.id, game_object);
  std::shared_ptr<Actor> actor = find(address);
  if (actor != nullptr && actor->self) return actor;
  Object self = *lifecycle_.new_instance(executor);
  if (actor == nullptr) actor = open(executor, game_object);
  set_self(actor, std::move(self));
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
    if (instances_by_self_.erase(actor->self.control_block().get()) != 0 &&
        engine_.calling_module()) {
      ended_.emplace(actor->self.control_block().get(), actor->self);
    }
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

std::shared_ptr<Actor> Actors::owner_of(const Entry* entry, const Object& object) const {
  if (object) {
    const auto instance = instances_by_self_.find(object.control_block().get());
    if (instance != instances_by_self_.end()) return instance->second;
    if (ended_.contains(object.control_block().get())) return std::make_shared<Actor>();
  }
  return entry != nullptr ? entry->actor : nullptr;
}

void Actors::set_self(const std::shared_ptr<Actor>& actor, Object self) {
  instances_by_self_.erase(actor->self.control_block().get());
  actor->self = std::move(self);
  if (actor->self && actor->game_object != GameObjectId{}) {
    instances_by_self_[actor->self.control_block().get()] = actor;
  }
}

void Actors::resubscribe(Actor& actor, const std::vector<std::string>& old_topics) {
  const Manifest& manifest = actor.entry->manifest;
  if (manifest.is_executor && actor.game_object == GameObjectId{}) return;
  for (const std::string& topic : old_topics) {
    if (std::ranges::count(manifest.topics, topic) != 0) continue;
    if (std::ranges::count(bus_.topics_of(actor.address), topic) == 0) {
      actor.declined_topics.insert(topic);
    }
    bus_.unsubscribe(actor.address, topic);
  }
  for (const std::string& topic : manifest.topics) {
    if (std::ranges::count(old_topics, topic) != 0 || actor.declined_topics.erase(topic) != 0)
      continue;
    bus_.subscribe(actor.address, topic).check();
  }
}

void Actors::change_class(const std::shared_ptr<Actor>& actor, const std::string& old_class) {
  if (actor->self) actor->former_selves[old_class] = actor->self;
  auto former = actor->former_selves.extract(actor->entry->manifest.class_name);
  set_self(actor, former ? std::move(former.mapped()) : Object());
}

void Actors::readdress(const std::shared_ptr<Actor>& actor) {
  const std::string& id = actor->entry->manifest.id;
  const std::string address = address_of(id, actor->game_object);
  bus_.move_mailbox(actor->address, address).check();
  actors_.erase(std::exchange(actor->address, address));
  actors_.emplace(address, actor);
  if (const Ref<ScriptContext> context(actor->context); context) *context = {{id}, address};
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
    while (!actor->is_reading && !actor->held.empty() && takes_messages(*actor) &&
           !allowance_.is_spent()) {
      actor->has_overflowed = false;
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
  const bool is_kept = is_out(*actor);
  if (!takes_messages(*actor) && !is_kept) return;
  if (actor->entry->manifest.is_executor && actor == actor->entry->actor) {
    for (const std::shared_ptr<Actor>& instance : of(*actor->entry)) {
      if (instance != actor) receive(instance, message);
    }
  } else if (!is_kept && !actor->is_reading && actor->held.empty() && !allowance_.is_spent()) {
    hand_over(actor, message);
  } else if (actor->held.size() < bus_.queue_limit() && held_bytes_ < kMostQueuedBytes) {
    hold(actor, message);
  } else if (!is_kept || !std::exchange(actor->has_overflowed, true)) {
    throw Error({as_warning(
        diagnose(Problem::QueueFull,
                 fmt::format("a message '{}' is dropped, as too many wait for OnMessage of '{}'",
                             message.topic, actor->address)))});
  }
}

void Actors::hand_over(const std::shared_ptr<Actor>& actor, Message message) {
  const Handler<Object, Object>& handler = actor->entry->handlers.on_message;
  // The handler may close the actor.
  const Object context = actor->context;
  Object object;
  const Result<void> made = catching([&] {
    if (handler.method && !actor->self) set_self(actor, *lifecycle_.new_instance(*actor->entry));
    ExternalMemory memory = reserve_memory(engine_, text_size(message));
    object = engine_.make<ScriptMessage>(ScriptMessage{std::move(message), std::move(memory)});
  });
  actor->is_reading = true;
  actor->is_receiving = true;
  const Result<Progress<void>> call =
      made ? handler.start(Object(actor->self), object, context) : made.diagnostics();
  actor->is_receiving = false;
  lifecycle_.track(call, {Waiter::Kind::Message, actor});
}

}  // namespace ccs::framework
