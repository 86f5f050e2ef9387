#include "framework/events/script_events.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "ccscript/saves.h"
#include "framework/events/problems.h"
#include "runtime/engine/engine_access.h"
#include "support/ascii.h"

namespace ccs::framework {
namespace {

constexpr std::size_t kMostListeners = std::size_t{1} << 18;
constexpr const char* kOwnerOfListeners = "<scripts>";

// The entity of every event's struct. Each listener gets a copy of its own.
struct ScriptEvent {
  // One that is used again for the same struct has its names already. Says whether it may have
  // text.
  bool assign(const Event& other, std::uint64_t its_struct) {
    if (std::exchange(struct_serial, its_struct) != its_struct ||
        event.fields.size() != other.fields.size()) {
      event = other;
      return true;
    }
    event.time = other.time;
    bool has_text = false;
    auto field = event.fields.begin();
    for (const Event::Field& source : other.fields) {
      EventValue& value = field++->value;
      if (const auto* number = std::get_if<std::int32_t>(&source.value)) {
        value = *number;
      } else {
        value = source.value;
        has_text = has_text || std::holds_alternative<std::string>(value);
      }
    }
    return has_text;
  }

  void count_text(Engine& engine) {
    constexpr std::size_t kLongestReused = 256;
    const std::size_t size = text_size(event);
    is_large = is_large || size > kLongestReused;
    memory = size != 0 ? reserve_memory(engine, size) : ExternalMemory();
  }

  Event event;
  ExternalMemory memory;  // For its text.
  std::uint64_t struct_serial = 0;
  bool is_large = false;  // Or ever was, as a string does not give its memory back.
};

// For static members.
struct Events {};

// A C++ class is known to the engine by an address. An event has none, so it gets these, which its
// bindings keep for as long as they are bound.
struct EventKeys {
  std::string name;
  char of_struct = 0;
  char of_delegate = 0;
};

void check_names(const Event& prototype) {
  std::set<std::string_view> taken = {"EventName", "Timestamp", "Fire",    "FireImmediate",
                                      "Create",    "Listen",    "TypeName"};
  const auto refuse = [&](std::string_view name, std::string_view reason) {
    throw_error(Problem::InvalidEvent, fmt::format("cannot declare the event '{}': '{}' {}",
                                                   prototype.name, name, reason));
  };
  const auto check = [&](std::string_view name) {
    if (!ascii::is_identifier(name)) refuse(name, "is not a name that script can use");
  };
  check(prototype.name);
  for (const Event::Field& field : prototype.fields) {
    check(field.name);
    if (!taken.insert(field.name).second) refuse(field.name, "is a member of it already");
  }
}

}  // namespace

// Owns the entities, and uses them again, as to copy an event into one allocates nothing. They may
// outlive the ScriptHost, so this is the engine's.
class EventObjects final : public Manager<ScriptEvent> {
 public:
  EventObjects() { spares_.reserve(kMostSpares); }

  std::unique_ptr<ScriptEvent> take() {
    if (spares_.empty()) return std::make_unique<ScriptEvent>();
    std::unique_ptr<ScriptEvent> spare = std::move(spares_.back());
    spares_.pop_back();
    return spare;
  }

  std::uint64_t new_serial() { return ++last_serial_; }

  bool can_wait() const override { return true; }
  void dispose(ScriptEvent& entity) override {
    std::unique_ptr<ScriptEvent> owned(&entity);
    if (entity.is_large || spares_.size() == kMostSpares) return;
    entity.memory = {};
    spares_.push_back(std::move(owned));
  }
  std::string serialise(const ScriptEvent& entity) const override {
    ArchiveWriter archive;
    write_event(archive, entity.event);
    return archive.bytes;
  }

 private:
  static constexpr std::size_t kMostSpares = 1024;  // About as many as one sweep frees.

  std::vector<std::unique_ptr<ScriptEvent>> spares_;
  std::uint64_t last_serial_ = 0;
};

ScriptEvents::ScriptEvents(Engine& engine, EventBus& bus, Services services)
    : engine_(engine),
      bus_(bus),
      services_(std::move(services)),
      objects_(extensions_of(engine).get<EventObjects>(Extensions::End::AfterObjects)) {}

void ScriptEvents::bind_api() {
  engine_.bind_type<ScriptEvent>("Event")
      .attribute("EventName", [](const ScriptEvent& self) { return self.event.name; })
      .attribute("Timestamp", [](const ScriptEvent& self) { return self.event.time; })
      .method("Fire",
              [this](ScriptEvent& self) {
                return services_.succeeds(bus_.fire(self.event, Delivery::NextFrame));
              })
      .method("FireImmediate",
              [this](ScriptEvent& self) { bus_.fire(self.event, Delivery::Immediate).check(); });

  using AnyEventCallback = void(Ref<ScriptEvent>);
  bind_delegate<AnyEventCallback>(engine_, "EventListener");
  engine_.bind_type<Events>("Events")
      .static_method("List", [this] { return bus_.event_names(); })
      .static_method(
          "Create(name)",
          [this](std::string_view name) {
            const Event* prototype = bus_.find_event(name);
            return Ref<ScriptEvent>(prototype != nullptr ? new_reference(*prototype) : nullptr);
          })
      .static_method("Listen(name, listener)",
                     [this](std::string_view name, const Delegate<AnyEventCallback>& listener) {
                       return listen(name, EventCallback(Object(listener)));
                     })
      .static_method("Unlisten(handle)", [this](std::int32_t handle) { return unlisten(handle); });
}

void ScriptEvents::bind_struct(const Event& prototype) {
  check_names(prototype);
  raw::Context& context = engine_.context();
  const bool is_for_package = BindingOwner::current(context) != nullptr;
  // The struct of an earlier event of this name may still be bound.
  if (const auto old = structs_.find(prototype.name);
      old != structs_.end() && old->second.bindings != nullptr) {
    BindingOwner& bindings = *old->second.bindings;
    if (!is_for_package && have_same_fields(old->second.prototype, prototype)) {
      old->second.prototype = prototype;
      return;
    }
    if (bindings.find_entities().empty() && bindings.vacate()) {
      last_struct_ = nullptr;
      structs_.erase(old);
    }
  }
  auto bindings = is_for_package ? nullptr : std::make_unique<BindingOwner>(context);
  const BindingOwner::Recording recording(
      context, is_for_package ? BindingOwner::current(context) : bindings.get());
  const raw::TypeKey key = bind_members(prototype);
  structs_.insert_or_assign(prototype.name,
                            Struct{prototype, key, objects_.new_serial(), std::move(bindings)});
  set_restorer(engine_, prototype.name,
               {[this](std::string_view bytes) { return restore_object(bytes); }});
}

void ScriptEvents::unbind_unused_structs() {
  std::erase_if(structs_, [&](const auto& item) {
    const auto& [name, bound] = item;
    if (bus_.find_event(name) != nullptr) return false;
    if (bound.bindings != nullptr && !bound.bindings->vacate()) return false;
    // The name of a package's struct may be another type's by now.
    if (bound.bindings != nullptr || !BindingOwner::of_type(engine_.context(), name)) {
      set_restorer(engine_, name, {});
    }
    last_struct_ = nullptr;
    return true;
  });
}

raw::TypeKey ScriptEvents::bind_members(const Event& prototype) {
  using detail::Kind;
  raw::Context& context = engine_.context();
  const auto keys = std::make_shared<EventKeys>(EventKeys{prototype.name});
  const raw::ScriptType pointer{Kind::Entity, &keys->of_struct};
  try {
    context.bind_type(pointer.key, keys->name, raw::Base{raw::kTypeKey<ScriptEvent>});
  } catch (const std::invalid_argument& refusal) {
    throw_error(Problem::NameTaken, refusal.what());
  }
  for (std::size_t i = 0; i < prototype.fields.size(); ++i) {
    bind_field(pointer.key, i, prototype.fields[i]);
  }

  const auto create = [this, keys](raw::Word /*self*/, std::span<const raw::Word> /*arguments*/) {
    const Struct& own = struct_named(keys->name);
    return new_object(own.prototype, own);
  };
  context.bind_function(pointer.key, "Create", context.make_function({pointer}, create));

  raw::bind_delegate(engine_, &keys->of_delegate, keys->name + "Listener",
                     {{Kind::Void}, {pointer}});
  raw::NativeFunction add_listener = detail::make_native(
      context,
      [this, keys](EventCallback listener) { return listen(keys->name, std::move(listener)); });
  add_listener.signature.parameters.front().key = &keys->of_delegate;
  context.bind_function(pointer.key, "Listen(listener)", std::move(add_listener));
  return pointer.key;
}

void ScriptEvents::bind_field(raw::TypeKey type, std::size_t index, const Event::Field& field) {
  raw::Context& context = engine_.context();
  const auto bind = [&]<typename T>(const T& /*initial*/) {
    const auto get = [index](const ScriptEvent& self) {
      return std::get<T>(self.event.fields.at(index).value);
    };
    const auto set = [this, index](ScriptEvent& self, T value) {
      std::get<T>(self.event.fields.at(index).value) = std::move(value);
      if (std::is_same_v<T, std::string>) self.count_text(engine_);
    };
    raw::NativeFunction setter = detail::make_native<ScriptEvent>(context, set);
    // An event is never a copy, and a mark would make its header differ from the manifests of
    // packages that are already built.
    setter.is_mutating = false;
    context.bind_attribute(type, field.name, detail::make_native<ScriptEvent>(context, get),
                           std::move(setter));
  };
  std::visit(bind, field.value);
}

const ScriptEvents::Struct& ScriptEvents::struct_named(const std::string& name) const {
  if (last_struct_ == nullptr || last_struct_->prototype.name != name)
    last_struct_ = &structs_.at(name);
  return *last_struct_;
}

raw::Word ScriptEvents::new_object(const Event& event) const {
  return new_object(event, struct_named(event.name));
}

raw::Word ScriptEvents::new_object(const Event& event, const Struct& type) const {
  std::unique_ptr<ScriptEvent> entity = objects_.take();
  if (entity->assign(event, type.serial)) entity->count_text(engine_);
  const raw::Word object = manage_lazily(engine_.context(), entity.get(), type.key, objects_);
  static_cast<void>(entity.release());
  return object;
}

Object ScriptEvents::new_reference(const Event& event) const {
  return Object(engine_.context().control_block(new_object(event), nullptr));
}

Object ScriptEvents::restore_object(std::string_view bytes) {
  Object object;
  static_cast<void>(catching([&] {
    ArchiveReader archive(bytes);
    const Event saved = read_event(archive);
    object = new_reference(*bus_.conform(saved, EventBus::Misfits::Drop));
    const Result<Event> whole = bus_.conform(saved, EventBus::Misfits::Refuse);
    if (!whole) misfits_.insert(whole.diagnostics().front().message);
  }));
  return object;
}

std::int32_t ScriptEvents::listen(std::string_view event, EventCallback callback) {
  if (!callback) throw_error(Problem::InvalidEvent, "the listener is null");
  if (listeners_.size() >= kMostListeners ||
      last_handle_ == std::numeric_limits<std::int32_t>::max()) {
    throw_error(Problem::HostLimit, fmt::format("scripts can have {} listeners", kMostListeners));
  }
  attach(last_handle_ + 1, {std::string(event), std::move(callback)});
  return ++last_handle_;
}

void ScriptEvents::attach(std::int32_t handle, Listener listener) {
  const auto on_event = [this, callback = listener.callback](const Event& event) {
    services_.call(callback, {*this, event});
  };
  listener.id = *bus_.listen_by_name(listener.event, on_event, kOwnerOfListeners);
  listener.object = listener.callback.object().control_block().get();
  handles_by_object_.emplace(listener.object, handle);
  listeners_.emplace(handle, std::move(listener));
}

bool ScriptEvents::unlisten(std::int32_t handle) {
  const auto listener = listeners_.extract(handle);
  if (listener) handles_by_object_.erase({listener.mapped().object, handle});
  return listener && bus_.remove(listener.mapped().id);
}

void ScriptEvents::remove_if(const std::function<bool(const EventCallback&)>& is_removed) {
  std::erase_if(listeners_, [&](const auto& item) {
    if (!is_removed(item.second.callback)) return false;
    bus_.remove(item.second.id);
    handles_by_object_.erase({item.second.object, item.first});
    return true;
  });
}

bool ScriptEvents::is_saved(const Listener& listener) const {
  return !is_stale_delegate(listener.callback) && bus_.find_event(listener.event) != nullptr;
}

std::vector<std::string> ScriptEvents::list_stale_listeners() const {
  std::vector<std::string> events;
  for (const auto& [handle, listener] : listeners_) {
    if (!is_saved(listener)) events.push_back(listener.event);
  }
  return events;
}

void ScriptEvents::restart_handles() {
  if (listeners_.empty()) last_handle_ = 0;
}

void ScriptEvents::remove_methods_of(const Object& object) {
  const raw::ControlBlock* block = object.control_block().get();
  while (true) {
    const auto next = handles_by_object_.lower_bound({block, INT32_MIN});
    if (next == handles_by_object_.end() || next->first != block) return;
    unlisten(next->second);
  }
}

void ScriptEvents::write(ArchiveWriter& archive) const {
  archive.number(static_cast<std::uint32_t>(last_handle_));
  archive.number(static_cast<std::size_t>(
      std::ranges::count_if(listeners_, [&](const auto& item) { return is_saved(item.second); })));
  for (const auto& [handle, listener] : listeners_) {
    if (!is_saved(listener)) continue;
    archive.number(static_cast<std::uint32_t>(handle))
        .text(listener.event)
        .object(listener.callback);
  }
}

ScriptEvents::Saved ScriptEvents::read(ArchiveReader& archive) {
  const std::uint64_t last_handle = archive.number(std::numeric_limits<std::int32_t>::max());
  const auto listeners = archive.list([&] {
    return std::pair{static_cast<std::int32_t>(archive.number(last_handle)),
                     Listener{archive.text(), EventCallback(archive.object())}};
  });
  return {static_cast<std::int32_t>(last_handle), {listeners.begin(), listeners.end()}};
}

void ScriptEvents::adopt(Saved saved) {
  remove_if([](const EventCallback&) { return true; });
  last_handle_ = saved.last_handle;
  for (auto& [handle, listener] : saved.listeners) {
    if (listener.callback && bus_.find_event(listener.event) != nullptr) {
      attach(handle, std::move(listener));
    }
  }
}

}  // namespace ccs::framework

ccs::raw::Rooted ccs::detail::Convert<ccs::framework::EventCopy>::to(
    Context& context, const framework::EventCopy& copy) {
  return {context, copy.events.new_object(copy.event)};
}
