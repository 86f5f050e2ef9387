// The bus itself, which knows nothing of script. Events and messages wait in one queue, so all
// arrive in the order in which they were sent. A delivery goes through a copy of its listeners'
// ids, and looks each up when its turn comes, so a callback may add or remove any.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "ccscript/bus.h"
#include "framework/events/event_archive.h"
#include "runtime/engine/time_allowance.h"

namespace ccs::framework {

using Reporter = std::function<void(const Diagnostics&)>;

using OwnerFilter = std::function<bool(std::string_view owner)>;

inline constexpr std::size_t kMostQueuedBytes = std::size_t{64} << 20;

// As in "an int".
std::string_view describe_type(const EventValue& value);
// By name, type and order.
bool have_same_fields(const Event& a, const Event& b);

std::size_t text_size(const Event& event);
std::size_t text_size(const Message& message);

class EventBus final : public Bus {
 public:
  struct Services {
    Reporter report;
    std::function<double()> clock;
    // Called for a declaration that the bus accepts. It refuses by throwing.
    std::function<void(const Event& prototype)> on_declare;
    std::size_t queue_limit;
  };

  struct Letter {
    std::optional<std::string> address;  // None for the subscribers of its topic.
    Message message;
  };
  using Queued = std::variant<Event, Letter>;

  explicit EventBus(Services services) : services_(std::move(services)) {}

  Result<void> declare(Event prototype, std::string owner) override;
  const Event* find_event(std::string_view name) const override;
  std::vector<std::string> event_names() const override;
  Result<void> fire(Event event, Delivery delivery) override;
  Result<ListenerId> listen(std::string_view event, std::function<void(const Event&)> callback,
                            std::string owner) override;
  Result<ListenerId> open_mailbox(std::string address, std::function<void(const Message&)> callback,
                                  std::string owner) override;
  Result<void> subscribe(std::string_view address, std::string_view topic) override;
  void unsubscribe(std::string_view address, std::string_view topic) override;
  Result<void> publish(Message message) override;
  Result<void> send(std::string address, Message message) override;
  bool remove(ListenerId listener) override;

  std::size_t queue_limit() const { return services_.queue_limit; }
  void set_queue_limit(std::size_t limit) { services_.queue_limit = limit; }

  // For a callback that finds fields by name, and so hears the event whichever it comes back with.
  Result<ListenerId> listen_by_name(std::string_view event,
                                    std::function<void(const Event&)> callback, std::string owner);
  bool has_mailbox(std::string_view address) const { return mailboxes_.contains(address); }
  // With its topics, and the messages that are queued to it or from it. Fails if `to` is taken.
  Result<void> move_mailbox(const std::string& from, const std::string& to);

  void remove_owners(const OwnerFilter& is_removed);
  // Between these, the queue keeps the events whose owner is removed, as it is about to return.
  void begin_replacing_owner() { is_replacing_owner_ = true; }
  void end_replacing_owner();

  // What is queued after the first of these waits for the next pair. A batch that is not through
  // when the time is spent goes on with the next pair, and the queue waits for it.
  void close_batch();
  void deliver_batch(const TimeAllowance& allowance);
  bool is_delivering() const { return depth_ > 0; }

  // The event as its declaration has it. Fields that do not fit are an error, or are dropped.
  enum class Misfits { Refuse, Drop };
  Result<Event> conform(const Event& event, Misfits misfits) const;

  std::vector<std::string> topics_of(std::string_view address) const;
  void write_queue(ArchiveWriter& archive) const;
  static std::vector<Queued> read_queue(ArchiveReader& archive);
  // Who has had the first item of the queue already, in terms that hold after a restore.
  std::vector<std::string> list_served() const;
  void replace_queue(std::vector<Queued> queue, const std::vector<std::string>& served = {});

 private:
  using Ids = std::set<ListenerId>;
  template <typename T>
  using ByName = std::map<std::string, T, std::less<>>;

  struct Declared {
    Event prototype;
    std::string owner;
    Ids listeners{};
  };

  // Of an event, or a mailbox. It outlasts another owner's event, as a package may be reloaded.
  struct Listener {
    std::string name;
    std::string owner;
    std::function<void(const Event&)> on_event{};
    std::function<void(const Message&)> on_message{};
    std::set<std::string, std::less<>> topics{};
    std::optional<Event> expected{};  // The declaration when it came, unless any will do.
    bool needs_conversion = false;    // The declaration has changed since.
  };

  const Declared* find_declared(std::string_view name) const;
  ListenerId add(Listener listener);
  void take_back_listeners(Declared& event);
  Listener* find_mailbox(std::string_view address) const;
  Diagnostic no_such_event(std::string_view name) const;
  Diagnostic no_such_address(std::string_view address) const;
  Result<void> enqueue(Queued&& item);
  void drop_undeclared_events();
  void fill_queue(std::vector<Queued> queue);
  void list_audience(const Queued& item, std::vector<ListenerId>& audience) const;
  std::vector<std::pair<ListenerId, std::string>> name_audience(const Queued& item) const;
  void notify(ListenerId id, const Queued& item);

  Services services_;
  ByName<Declared> events_;
  mutable const Declared* last_found_ = nullptr;  // Events mostly come in runs.
  ByName<ListenerId> mailboxes_;
  ByName<Ids> subscribers_;
  std::map<ListenerId, std::shared_ptr<Listener>> listeners_;
  std::uint64_t last_id_ = 0;

  std::vector<Queued> queue_;
  std::size_t queued_bytes_ = 0;
  ByName<std::size_t> letters_by_sender_;
  std::vector<Queued> batch_;
  std::vector<ListenerId> audience_;  // Of the item of the batch that is being delivered.
  ListenerId next_listener_{};        // Those before it have had the first item of the batch.
  Ids served_;                        // So have these, before the save that the queue comes from.
  int depth_ = 0;                     // Of deliveries within each other.
  bool is_too_deep_ = false;          // Until the outermost has ended.
  bool is_replacing_owner_ = false;
};

}  // namespace ccs::framework
