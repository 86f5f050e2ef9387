#include "framework/events/event_bus.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "framework/events/problems.h"

namespace ccs::framework {
namespace {

// The bus keeps these outside the scripts' memory limit, so each needs a bound of its own.
constexpr int kDeepestDelivery = 32;
constexpr std::size_t kMostTopics = 4096;
constexpr std::size_t kLongestTopic = 1024;
constexpr std::size_t kReserveShare = 64;
constexpr std::size_t kLongestInReserve = 1024;

constexpr std::array<std::string_view, 4> kTypeNames = {"an int", "a float", "a bool", "a String"};

// The field keeps its type. False if the value does not suit that.
bool assign(EventValue& field, const EventValue& value) {
  const auto* number = std::get_if<std::int32_t>(&value);
  if (value.index() == field.index()) {
    field = value;
  } else if (number != nullptr && std::holds_alternative<float>(field)) {
    std::get<float>(field) = static_cast<float>(*number);
  } else if (number != nullptr && std::holds_alternative<bool>(field)) {
    std::get<bool>(field) = *number != 0;
  } else {
    return false;
  }
  return true;
}

std::size_t queued_size(const EventBus::Queued& item) {
  const auto* letter = std::get_if<EventBus::Letter>(&item);
  return letter != nullptr ? text_size(letter->message) : text_size(std::get<Event>(item));
}

bool is_same_field(const Event::Field& a, const Event::Field& b) {
  return a.name == b.name && a.value.index() == b.value.index();
}

bool has_all_fields(const Event& event, const Event& wanted) {
  return std::ranges::all_of(wanted.fields, [&](const Event::Field& field) {
    return std::ranges::any_of(event.fields, std::bind_front(is_same_field, field));
  });
}

// The event must have all of those fields.
Event with_fields_of(Event shape, const Event& event) {
  shape.time = event.time;
  for (Event::Field& field : shape.fields) {
    field = *std::ranges::find(event.fields, field.name, &Event::Field::name);
  }
  return shape;
}

const auto kKey = [](const auto& pair) -> const std::string& { return pair.first; };

}  // namespace

std::string_view describe_type(const EventValue& value) { return kTypeNames[value.index()]; }

bool have_same_fields(const Event& a, const Event& b) {
  return std::ranges::equal(a.fields, b.fields, is_same_field);
}

std::size_t text_size(const Event& event) {
  std::size_t size = 0;
  for (const Event::Field& field : event.fields) {
    if (const auto* text = std::get_if<std::string>(&field.value)) size += text->size();
  }
  return size;
}

std::size_t text_size(const Message& message) { return message.topic.size() + message.text.size(); }

Result<void> EventBus::declare(Event prototype, std::string owner) {
  if (events_.contains(prototype.name)) {
    return diagnose(Problem::NameTaken,
                    fmt::format("there is an event '{}' already", prototype.name));
  }
  if (Result<void> bound = catching([&] { services_.on_declare(prototype); }); !bound) return bound;
  const std::string name = prototype.name;
  take_back_listeners(events_[name] = {std::move(prototype), std::move(owner)});
  return {};
}

const Event* EventBus::find_event(std::string_view name) const {
  const Declared* found = find_declared(name);
  return found != nullptr ? &found->prototype : nullptr;
}

const EventBus::Declared* EventBus::find_declared(std::string_view name) const {
  if (last_found_ != nullptr && last_found_->prototype.name == name) return last_found_;
  const auto found = events_.find(name);
  return last_found_ = found != events_.end() ? &found->second : nullptr;
}

std::vector<std::string> EventBus::event_names() const {
  std::vector<std::string> names(events_.size());
  std::ranges::transform(events_, names.begin(), kKey);
  return names;
}

Result<Event> EventBus::conform(const Event& event, Misfits misfits) const {
  const Event* prototype = find_event(event.name);
  if (prototype == nullptr) return no_such_event(event.name);
  Event whole = *prototype;
  whole.time = event.time;
  for (const auto& [name, value] : event.fields) {
    const auto field = std::ranges::find(whole.fields, name, &Event::Field::name);
    if (field == whole.fields.end()) {
      if (misfits == Misfits::Drop) continue;
      return suggesting(
          diagnose(Problem::InvalidEvent, fmt::format("{} has no field '{}'", event.name, name)),
          name, whole.fields, &Event::Field::name);
    }
    if (!assign(field->value, value) && misfits == Misfits::Refuse) {
      return diagnose(Problem::InvalidEvent,
                      fmt::format("{}.{} is {}, not {}", event.name, name,
                                  describe_type(field->value), describe_type(value)));
    }
  }
  return whole;
}

Result<void> EventBus::fire(Event event, Delivery delivery) {
  event.time = services_.clock();
  const Event* prototype = find_event(event.name);
  if (prototype == nullptr || !have_same_fields(event, *prototype)) {
    Result<Event> whole = conform(event, Misfits::Refuse);
    if (!whole) return whole.diagnostics();
    event = *std::move(whole);
  }
  if (delivery == Delivery::NextFrame) return enqueue(std::move(event));
  // Were only the innermost refused, a listener that fires twice would be called 2^32 times.
  is_too_deep_ = depth_ >= kDeepestDelivery || is_too_deep_;
  if (is_too_deep_) {
    return diagnose(Problem::EventsTooDeep,
                    fmt::format("{} is fired at once in deliveries that have nested {} deep",
                                event.name, kDeepestDelivery));
  }
  const Queued item = std::move(event);
  std::vector<ListenerId> audience;
  list_audience(item, audience);
  for (const ListenerId id : audience) notify(id, item);
  return {};
}

Result<ListenerId> EventBus::listen(std::string_view event,
                                    std::function<void(const Event&)> callback, std::string owner) {
  Result<ListenerId> id = listen_by_name(event, std::move(callback), std::move(owner));
  if (id) listeners_.at(*id)->expected = *find_event(event);
  return id;
}

Result<ListenerId> EventBus::listen_by_name(std::string_view event,
                                            std::function<void(const Event&)> callback,
                                            std::string owner) {
  const auto declared = events_.find(event);
  if (declared == events_.end()) return no_such_event(event);
  const ListenerId id = add({declared->first, std::move(owner), std::move(callback)});
  declared->second.listeners.insert(id);
  return id;
}

Result<ListenerId> EventBus::open_mailbox(std::string address,
                                          std::function<void(const Message&)> callback,
                                          std::string owner) {
  if (mailboxes_.contains(address)) {
    return diagnose(Problem::NameTaken, fmt::format("there is a mailbox '{}' already", address));
  }
  const ListenerId id = add({address, std::move(owner), {}, std::move(callback)});
  mailboxes_.emplace(std::move(address), id);
  return id;
}

Result<void> EventBus::subscribe(std::string_view address, std::string_view topic) {
  Listener* mailbox = find_mailbox(address);
  if (mailbox == nullptr) return no_such_address(address);
  if (mailbox->topics.contains(topic)) return {};
  if (mailbox->topics.size() == kMostTopics || topic.size() > kLongestTopic) {
    return diagnose(Problem::HostLimit, fmt::format("a mailbox can have {} topics of {} bytes each",
                                                    kMostTopics, kLongestTopic));
  }
  mailbox->topics.emplace(topic);
  subscribers_[std::string(topic)].insert(mailboxes_.find(address)->second);
  return {};
}

void EventBus::unsubscribe(std::string_view address, std::string_view topic) {
  Listener* mailbox = find_mailbox(address);
  const auto subscribers = subscribers_.find(topic);
  if (mailbox == nullptr || subscribers == subscribers_.end()) return;
  mailbox->topics.erase(subscribers->first);
  subscribers->second.erase(mailboxes_.find(address)->second);
  if (subscribers->second.empty()) subscribers_.erase(subscribers);
}

Result<void> EventBus::publish(Message message) {
  return enqueue(Letter{std::nullopt, std::move(message)});
}

Result<void> EventBus::send(std::string address, Message message) {
  if (!mailboxes_.contains(address)) return no_such_address(address);
  return enqueue(Letter{std::move(address), std::move(message)});
}

bool EventBus::remove(ListenerId listener) {
  const auto found = listeners_.find(listener);
  if (found == listeners_.end()) return false;
  const std::shared_ptr<Listener> removed = found->second;
  if (const auto mailbox = mailboxes_.find(removed->name);
      mailbox != mailboxes_.end() && mailbox->second == listener) {
    for (const std::string& topic : topics_of(removed->name)) unsubscribe(removed->name, topic);
    mailboxes_.erase(mailbox);
  } else if (const auto event = events_.find(removed->name); event != events_.end()) {
    event->second.listeners.erase(listener);
  }
  listeners_.erase(found);
  return true;
}

Result<void> EventBus::move_mailbox(const std::string& from, const std::string& to) {
  if (mailboxes_.contains(to)) {
    return diagnose(Problem::NameTaken, fmt::format("there is a mailbox '{}' already", to));
  }
  const ListenerId id = mailboxes_.at(from);
  listeners_.at(id)->name = to;
  mailboxes_.erase(from);
  mailboxes_.emplace(to, id);
  for (std::vector<Queued>* items : {&batch_, &queue_}) {
    for (Queued& item : *items) {
      auto* letter = std::get_if<Letter>(&item);
      if (letter != nullptr && letter->address == from) letter->address = to;
      if (letter != nullptr && letter->message.sender == from) letter->message.sender = to;
    }
  }
  return {};
}

void EventBus::remove_owners(const OwnerFilter& is_removed) {
  Ids going;
  for (const auto& [id, listener] : listeners_)
    if (is_removed(listener->owner)) going.insert(id);
  for (const ListenerId id : going) remove(id);
  std::erase_if(events_, [&](const auto& declared) { return is_removed(declared.second.owner); });
  last_found_ = nullptr;
  if (!is_replacing_owner_) drop_undeclared_events();
}

void EventBus::end_replacing_owner() {
  is_replacing_owner_ = false;
  std::set<std::string> causes;
  for (const std::vector<Queued>* items : {&batch_, &queue_}) {
    for (const Queued& item : *items) {
      const auto* event = std::get_if<Event>(&item);
      if (event == nullptr || event->name.empty()) continue;
      const Result<Event> whole = conform(*event, Misfits::Refuse);
      if (!whole) causes.insert(whole.diagnostics().front().message);
    }
  }
  for (const std::string& cause : causes) {
    services_.report({as_warning(diagnose(
        Problem::InvalidEvent, "an event in the queue is lost, or a part of it: " + cause))});
  }
  drop_undeclared_events();
}

void EventBus::drop_undeclared_events() {
  // A batch that is being delivered cannot shrink, but an event without a name goes to nobody.
  for (Queued& item : batch_) {
    auto* event = std::get_if<Event>(&item);
    if (event == nullptr) continue;
    if (const Event* prototype = find_event(event->name); prototype == nullptr) {
      event->name.clear();
    } else if (!have_same_fields(*event, *prototype)) {
      *event = *conform(*event, Misfits::Drop);
    }
  }
  fill_queue(std::exchange(queue_, {}));
}

void EventBus::close_batch() {
  if (!batch_.empty()) return;
  batch_.swap(queue_);
  letters_by_sender_.clear();
  queued_bytes_ = 0;
}

void EventBus::deliver_batch(const TimeAllowance& allowance) {
  if (batch_.empty()) return;
  ListenerId first = std::exchange(next_listener_, {});
  Ids served = std::exchange(served_, {});
  for (auto item = batch_.begin(); item != batch_.end(); ++item) {
    bool has_notified = item != batch_.begin();
    list_audience(*item, audience_);
    for (const ListenerId id : audience_) {
      if (id < first || served.contains(id)) continue;
      if (std::exchange(has_notified, true) && allowance.is_spent()) {
        next_listener_ = id;
        served_ = std::move(served);
        batch_.erase(batch_.begin(), item);
        return;
      }
      notify(id, *item);
    }
    first = {};
    if (!served.empty()) served.clear();
  }
  batch_.clear();
}

std::vector<std::string> EventBus::topics_of(std::string_view address) const {
  const Listener* mailbox = find_mailbox(address);
  if (mailbox == nullptr) return {};
  return {mailbox->topics.begin(), mailbox->topics.end()};
}

void EventBus::write_queue(ArchiveWriter& archive) const {
  // What can no longer arrive would be taken for a loss of the restore.
  std::vector<const Queued*> deliverable;
  for (const std::vector<Queued>* items : {&batch_, &queue_}) {
    for (const Queued& item : *items) {
      const auto* letter = std::get_if<Letter>(&item);
      if (letter != nullptr ? !letter->address || has_mailbox(*letter->address)
                            : events_.contains(std::get<Event>(item).name)) {
        deliverable.push_back(&item);
      }
    }
  }
  archive.number(deliverable.size());
  for (const Queued* item : deliverable) {
    archive.number(item->index());
    if (const auto* letter = std::get_if<Letter>(item)) {
      archive.number(letter->address ? 1 : 0);
      if (letter->address) archive.text(*letter->address);
      write_message(archive, letter->message);
    } else {
      write_event(archive, std::get<Event>(*item));
    }
  }
}

std::vector<EventBus::Queued> EventBus::read_queue(ArchiveReader& archive) {
  return archive.list([&]() -> Queued {
    if (!archive.flag()) return read_event(archive);
    return Letter{archive.flag() ? std::optional(archive.text()) : std::nullopt,
                  read_message(archive)};
  });
}

std::vector<std::string> EventBus::list_served() const {
  const std::vector<Queued>& items = batch_.empty() ? queue_ : batch_;
  std::vector<std::string> served;
  if (items.empty() || (next_listener_ == ListenerId{} && served_.empty())) return served;
  for (auto& [id, name] : name_audience(items.front())) {
    if (id < next_listener_ || served_.contains(id)) served.push_back(std::move(name));
  }
  return served;
}

void EventBus::replace_queue(std::vector<Queued> queue, const std::vector<std::string>& served) {
  batch_.clear();
  next_listener_ = {};
  served_.clear();
  if (!queue.empty() && !served.empty()) {
    const std::set<std::string_view> names(served.begin(), served.end());
    for (const auto& [id, name] : name_audience(queue.front())) {
      if (names.contains(name)) served_.insert(id);
    }
  }
  fill_queue(std::move(queue));
}

// Events that are no longer declared are dropped.
void EventBus::fill_queue(std::vector<Queued> queue) {
  queue_.clear();
  letters_by_sender_.clear();
  queued_bytes_ = 0;
  for (Queued& item : queue) {
    if (auto* event = std::get_if<Event>(&item)) {
      Result<Event> whole = conform(*event, Misfits::Drop);
      if (!whole) continue;
      item = *std::move(whole);
    }
    queued_bytes_ += queued_size(item);
    queue_.push_back(std::move(item));
  }
}

ListenerId EventBus::add(Listener listener) {
  const ListenerId id{++last_id_};
  listeners_.emplace(id, std::make_shared<Listener>(std::move(listener)));
  return id;
}

void EventBus::take_back_listeners(Declared& event) {
  const std::string& name = event.prototype.name;
  bool has_left_some = false;
  for (const auto& [id, listener] : listeners_) {
    if (!listener->on_event || listener->name != name) continue;
    const std::optional<Event>& expected = listener->expected;
    if (expected && !has_all_fields(event.prototype, *expected)) {
      has_left_some = true;
      continue;
    }
    listener->needs_conversion = expected && !have_same_fields(event.prototype, *expected);
    event.listeners.insert(id);
  }
  if (!has_left_some) return;
  services_.report({as_warning(diagnose(
      Problem::InvalidEvent,
      fmt::format(
          "{} has other fields than before, so the listeners that need the old ones do not hear it",
          name)))});
}

EventBus::Listener* EventBus::find_mailbox(std::string_view address) const {
  const auto found = mailboxes_.find(address);
  return found != mailboxes_.end() ? listeners_.at(found->second).get() : nullptr;
}

Diagnostic EventBus::no_such_event(std::string_view name) const {
  return suggesting(diagnose(Problem::NoSuchEvent, fmt::format("there is no event '{}'", name)),
                    name, events_, kKey);
}

Diagnostic EventBus::no_such_address(std::string_view address) const {
  return diagnose(Problem::NoSuchAddress,
                  fmt::format("no entry or instance has the address '{}'", address));
}

Result<void> EventBus::enqueue(Queued&& item) {
  const std::size_t size = queued_size(item);
  const auto* letter = std::get_if<Letter>(&item);
  const std::size_t sent = letter != nullptr ? letters_by_sender_[letter->message.sender]++ : 0;
  // One sender that floods the queue must not silence the others.
  const bool is_in_reserve = letter != nullptr && sent <= services_.queue_limit / kReserveShare &&
                             size <= kLongestInReserve && queue_.size() / 2 < services_.queue_limit;
  const bool is_full =
      queue_.size() >= services_.queue_limit || queued_bytes_ + size > kMostQueuedBytes;
  if (is_full && !is_in_reserve) {
    return diagnose(Problem::QueueFull,
                    fmt::format("the queue is full: {} events and messages, or {} MiB of text, "
                                "can wait for the next frame",
                                services_.queue_limit, kMostQueuedBytes >> 20));
  }
  queued_bytes_ += size;
  queue_.push_back(std::move(item));
  return {};
}

void EventBus::list_audience(const Queued& item, std::vector<ListenerId>& audience) const {
  audience.clear();
  const auto add = [&](const Ids& ids) {
    for (const ListenerId id : ids) audience.push_back(id);
  };
  const auto* letter = std::get_if<Letter>(&item);
  if (letter == nullptr) {
    if (const Declared* declared = find_declared(std::get<Event>(item).name))
      add(declared->listeners);
  } else if (letter->address) {
    const auto mailbox = mailboxes_.find(*letter->address);
    if (mailbox != mailboxes_.end()) audience.push_back(mailbox->second);
  } else if (const auto found = subscribers_.find(letter->message.topic);
             found != subscribers_.end()) {
    add(found->second);
  }
}

// A mailbox goes by its address, and a listener by its place among those of its owner.
std::vector<std::pair<ListenerId, std::string>> EventBus::name_audience(const Queued& item) const {
  std::vector<std::pair<ListenerId, std::string>> named;
  ByName<std::size_t> counts;
  std::vector<ListenerId> audience;
  list_audience(item, audience);
  for (const ListenerId id : audience) {
    const Listener& listener = *listeners_.at(id);
    named.emplace_back(id, listener.on_message
                               ? listener.name
                               : fmt::format("{} {}", ++counts[listener.owner], listener.owner));
  }
  return named;
}

void EventBus::notify(ListenerId id, const Queued& item) {
  const auto found = listeners_.find(id);
  if (found == listeners_.end()) return;
  const std::shared_ptr<Listener> listener = found->second;  // It may remove itself.
  ++depth_;
  const Result<void> result = catching([&] {
    if (const auto* letter = std::get_if<Letter>(&item)) {
      listener->on_message(letter->message);
    } else if (listener->expected && listener->needs_conversion) {
      listener->on_event(with_fields_of(*listener->expected, std::get<Event>(item)));
    } else {
      listener->on_event(std::get<Event>(item));
    }
  });
  if (--depth_ == 0) is_too_deep_ = false;
  if (!result) services_.report(result.diagnostics());
}

}  // namespace ccs::framework
