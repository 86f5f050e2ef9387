// The script's side of events: the structs Event and Events, and a struct for each declared event.
//
//   DoorOpened* e = DoorOpened.Create();  e.Room = 3;  e.Fire();
//   int handle = DoorOpened.Listen(OnDoor);  Events.Unlisten(handle);
//
// Script has handles of its own for its listeners, so that it cannot remove the host's, and so that
// they mean the same after a restore.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "ccscript/delegate.h"
#include "framework/events/event_bus.h"
#include "runtime/binding/binding_owner.h"

namespace ccs::framework {

class ScriptEvents;
class EventObjects;

// It crosses to script as a new object, which has a copy of the event.
struct EventCopy {
  const ScriptEvents& events;
  const Event& event;
};

}  // namespace ccs::framework

template <>
struct ccs::detail::Convert<ccs::framework::EventCopy> {
  static constexpr ScriptType kType{Kind::Anything};
  static Rooted to(Context& context, const framework::EventCopy& copy);
};

namespace ccs::framework {

using EventCallback = Delegate<void(const EventCopy&)>;

class ScriptEvents {
 public:
  struct Services {
    // Calls it, if its entry is in a state for that.
    std::function<void(const EventCallback&, const EventCopy&)> call;
    // Tells the running script's author of a failure, and says whether it was a success.
    std::function<bool(const Result<void>&)> succeeds;
  };
  struct Listener {
    std::string event;
    EventCallback callback;
    ListenerId id{};
    const raw::ControlBlock* object =
        nullptr;  // It lasts as long as the callback holds the object.
  };
  struct Saved {
    std::int32_t last_handle;
    std::map<std::int32_t, Listener> listeners;
  };

  ScriptEvents(Engine& engine, EventBus& bus, Services services);

  // Binds Event and Events.
  void bind_api();
  // Throws Error for a name that script cannot use.
  void bind_struct(const Event& prototype);
  // Unbinds those whose event is no longer declared, unless a module imports from them.
  void unbind_unused_structs();

  // It is not rooted.
  raw::Word new_object(const Event& event) const;

  void remove_if(const std::function<bool(const EventCallback&)>& is_removed);
  void remove_methods_of(const Object& object);
  // For a new game. It does nothing while any listener is left.
  void restart_handles();

  // The events of the listeners whose function or event has gone. They stay, as that may
  // return, but are not saved.
  std::vector<std::string> list_stale_listeners() const;
  // Why the event objects that were restored since the last call are not whole.
  std::set<std::string> take_misfits() { return std::exchange(misfits_, {}); }

  void write(ArchiveWriter& archive) const;
  static Saved read(ArchiveReader& archive);
  void adopt(Saved saved);

 private:
  struct Struct {
    Event prototype;
    raw::TypeKey key;
    std::uint64_t serial;                    // No other struct of the engine has had it.
    std::unique_ptr<BindingOwner> bindings;  // Null if they are a package's.
  };

  raw::TypeKey bind_members(const Event& prototype);
  void bind_field(raw::TypeKey type, std::size_t index, const Event::Field& field);
  const Struct& struct_named(const std::string& name) const;
  raw::Word new_object(const Event& event, const Struct& type) const;
  Object new_reference(const Event& event) const;
  Object restore_object(std::string_view bytes);
  std::int32_t listen(std::string_view event, EventCallback callback);
  void attach(std::int32_t handle, Listener listener);
  bool is_saved(const Listener& listener) const;
  bool unlisten(std::int32_t handle);

  Engine& engine_;
  EventBus& bus_;
  Services services_;
  EventObjects& objects_;
  std::map<std::string, Struct, std::less<>> structs_;
  mutable const Struct* last_struct_ = nullptr;  // Events mostly come in runs.
  std::set<std::string> misfits_;
  std::map<std::int32_t, Listener> listeners_;
  std::set<std::pair<const raw::ControlBlock*, std::int32_t>> handles_by_object_;
  std::int32_t last_handle_ = 0;
};

}  // namespace ccs::framework
