// The events and messages that C++, scripts and other languages exchange. A ScriptHost has the one
// Bus of its engine. docs/modules.md is the guide.
//
// An `owner` is any text. ScriptHost::remove_owner() removes everything registered with that owner.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "ccscript/diagnostic.h"
#include "ccscript/object.h"

namespace ccs {

// In script, an int, a float, a bool or a String.
using EventValue = std::variant<std::int32_t, float, bool, std::string>;

struct Event {
  struct Field {
    std::string name;
    EventValue value;
  };

  std::string name;
  std::vector<Field> fields{};  // A listener gets all of them, in the order of the declaration.
  double time = 0;              // Set when it is fired, from ScriptHostOptions::clock.
};

struct Message {
  std::string topic;
  std::string text{};
  std::string sender{};  // The address to which a reply goes.
  Object payload{};
};

enum class Delivery {
  NextFrame,
  Immediate,  // Listeners have run when the call returns. Deliveries nest at most 32 deep.
};

enum class ListenerId : std::uint64_t {};

// An exception from a callback goes to ScriptHostOptions::report, and delivery continues.
class Bus {
 public:
  // Declares the event, and a struct of its name for the scripts that are compiled afterwards. The
  // values give the fields their types and defaults. Fails for a name that is taken or invalid.
  // Once its owner is removed, the event can be declared again, but with different fields only if
  // no module and no object needs the old struct.
  virtual Result<void> declare(Event prototype, std::string owner = {}) = 0;
  // Returns null for an unknown event. The pointer is valid until the event's owner is removed.
  virtual const Event* find_event(std::string_view name) const = 0;
  virtual std::vector<std::string> event_names() const = 0;

  // Fields that are left out get their defaults, and an int is accepted for a float or a bool.
  // Fails for an unknown event or field, a value of another type, and a full queue.
  virtual Result<void> fire(Event event, Delivery delivery = Delivery::NextFrame) = 0;
  // Listeners are called in the order in which they were added. Fails for an unknown event. If the
  // event is removed with its owner, the listener stays. It is called again once the event is
  // redeclared with at least its old fields, and gets only those fields.
  virtual Result<ListenerId> listen(std::string_view event,
                                    std::function<void(const Event&)> callback,
                                    std::string owner = {}) = 0;

  // Each entry and each executor instance has a mailbox. Fails for an address that is taken.
  virtual Result<ListenerId> open_mailbox(std::string address,
                                          std::function<void(const Message&)> callback,
                                          std::string owner = {}) = 0;
  // Subscribing again has no effect. Fails for an unknown address.
  virtual Result<void> subscribe(std::string_view address, std::string_view topic) = 0;
  virtual void unsubscribe(std::string_view address, std::string_view topic) = 0;
  // Queues the message for the mailboxes that are subscribed to its topic in the next frame. Fails
  // if the queue is full.
  virtual Result<void> publish(Message message) = 0;
  // Queues the message for one mailbox. Fails if the queue is full or the address is unknown.
  virtual Result<void> send(std::string address, Message message) = 0;

  // Removes a listener or a mailbox, even during a delivery. Returns false if it was already gone.
  virtual bool remove(ListenerId listener) = 0;

 protected:
  ~Bus() = default;
};

// An event whose fields are the members of a struct. It must not outlive its bus.
//
//   ccs::EventType<Door> opened(bus, "DoorOpened", {{"Room", &Door::room}, {"Who", &Door::who}});
template <typename T>
class EventType {
 public:
  struct Field {
    std::string name;
    std::variant<std::int32_t T::*, float T::*, bool T::*, std::string T::*> member;
  };

  // Declares the event, with the defaults of a T{}. Throws Error if that fails.
  EventType(Bus& bus, std::string name, std::vector<Field> fields, std::string owner = {})
      : bus_(&bus), name_(std::move(name)), fields_(std::move(fields)) {
    bus.declare(pack(T{}), std::move(owner)).check();
  }

  Result<void> fire(const T& event, Delivery delivery = Delivery::NextFrame) const {
    return bus_->fire(pack(event), delivery);
  }

  // The callback also gets the time at which the event was fired.
  Result<ListenerId> listen(std::function<void(const T&, double)> callback,
                            std::string owner = {}) const {
    auto unpack = [fields = fields_, call = std::move(callback)](const Event& event) {
      T unpacked{};
      for (std::size_t i = 0; i < fields.size(); ++i) {
        const auto copy = [&]<typename M>(M T::*member) {
          unpacked.*member = std::get<M>(event.fields[i].value);
        };
        std::visit(copy, fields[i].member);
      }
      call(unpacked, event.time);
    };
    return bus_->listen(name_, std::move(unpack), std::move(owner));
  }

 private:
  Event pack(const T& source) const {
    Event event{name_};
    for (const Field& field : fields_) {
      const auto read = [&](auto member) { return EventValue(source.*member); };
      event.fields.push_back({field.name, std::visit(read, field.member)});
    }
    return event;
  }

  Bus* bus_;
  std::string name_;
  std::vector<Field> fields_;
};

// Another scripting language, for ScriptHost::add_language. examples/lua_bridge has one.
class Language {
 public:
  virtual ~Language() = default;

  // The language's scripts listen and fire through `bus`, which is valid until shut_down().
  // Listeners and mailboxes that are registered with `owner` are removed before shut_down().
  virtual Result<void> start(Bus& bus, const std::string& owner) = 0;
  virtual void shut_down() = 0;

  virtual Result<void> run_string(std::string_view code) = 0;
  virtual Result<void> run_file(const std::string& path) = 0;
};

}  // namespace ccs
