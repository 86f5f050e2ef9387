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
#include "runtime/modules/events/archive.h"
#include "runtime/time_allowance.h"

namespace ccs::modules {

using Reporter = std::function<void(const Diagnostics&)>;

inline constexpr std::size_t kMostQueuedBytes = std::size_t{64} << 20;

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

  void remove_owner(std::string_view owner);
  void clear();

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
  void replace_queue(std::vector<Queued> queue);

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
    std::string fields{};  // Their names and types, as the event had them when it came.
  };

  ListenerId add(Listener listener);
  void take_back_listeners(Declared& event);
  Listener* find_mailbox(std::string_view address) const;
  Diagnostic no_such_event(std::string_view name) const;
  Diagnostic no_such_address(std::string_view address) const;
  Result<void> enqueue(Queued item);
  void fill_queue(std::vector<Queued> queue);
  std::vector<ListenerId> audience_of(const Event& event) const;
  std::vector<ListenerId> audience_of(const Letter& letter) const;
  void notify(ListenerId id, const Queued& item);

  Services services_;
  ByName<Declared> events_;
  ByName<ListenerId> mailboxes_;
  ByName<Ids> subscribers_;
  std::map<ListenerId, std::shared_ptr<Listener>> listeners_;
  std::uint64_t last_id_ = 0;

  std::vector<Queued> queue_;
  std::size_t queued_bytes_ = 0;
  ByName<std::size_t> letters_by_sender_;
  std::vector<Queued> batch_;
  ListenerId next_listener_{};  // Those before it have had the first item of the batch.
  int depth_ = 0;               // Of deliveries within each other.
  bool is_too_deep_ = false;    // Until the outermost has ended.
};

}  // namespace ccs::modules
