// All that a ScriptHost has, and the order of a frame. The engine's bindings share it, so that they
// stay safe to call once the host has ended.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ccscript/script_host.h"
#include "runtime/modules/actors.h"
#include "runtime/modules/entities.h"
#include "runtime/modules/events/event_bus.h"
#include "runtime/modules/events/script_events.h"
#include "runtime/modules/lifecycle.h"
#include "runtime/modules/loader.h"
#include "runtime/modules/object_register.h"
#include "runtime/modules/roster.h"
#include "runtime/time_allowance.h"

namespace ccs::modules {

class Runner {
 public:
  // A change to the entries. It gives the errors that it has reported.
  using Request = std::function<Diagnostics()>;

  Runner(Engine& engine, ScriptHostOptions options);

  void start();
  void frame();
  void stop();
  // Lets go of all that belongs to the host or to the engine.
  void close();

  // Carries it out now if no script, listener or system is running, and else once none is. An
  // update is left out if the same one waits already.
  Result<void> request(Request change, std::optional<Selection> update = {});
  Result<void> enable(std::string_view id, bool is_enabled);
  Result<void> update(const Selection& selection);
  Result<void> set_paused(bool is_paused);
  Result<void> reset();
  void serve_waiting_requests();
  void drop_requests() { requests_.clear(); }
  // Throws std::logic_error unless no script, listener or system is running.
  void require_idle(std::string_view action) const;

  Result<void> add_system(std::string name, int layer, std::function<void()> call,
                          std::string owner);
  Result<Language*> add_language(std::string name, std::unique_ptr<Language> language);
  void remove_owner(std::string_view owner);

  void report(const Diagnostics& diagnostics) const;
  // For a bound function that goes on after a failure: warns at the script's place.
  bool succeeds(const Result<void>& result);
  void log(std::string_view text) const;

 private:
  // First, as the parts below use it.
  ScriptHostOptions options_;

 public:
  Engine& engine;
  TimeAllowance allowance;
  EventBus bus;
  ScriptEvents events;
  Roster roster;
  Lifecycle lifecycle;
  Actors actors;
  ObjectRegister objects;
  Loader loader;
  std::uint32_t frame_index = 0;

 private:
  struct System {
    std::string name;
    std::string owner;
    int layer;
    std::function<void()> call;
    bool is_removed = false;
  };
  struct WaitingRequest {
    Request change;
    std::optional<Selection> update;
  };
  class Busy;

  bool is_busy() const;
  void serve_requests();
  void run_systems(bool are_early);
  void call_back(const EventCallback& callback, const Object& event);
  void release(Entry& entry);
  void release_game_object(GameObjectId id);
  void shut_down_languages();

  std::vector<std::shared_ptr<System>> systems_;  // In order.
  std::vector<std::shared_ptr<System>> running_systems_;
  std::vector<std::pair<std::string, std::unique_ptr<Language>>> languages_;
  std::deque<WaitingRequest> requests_;
  bool is_working_ = false;
  bool has_warned_of_queue_ = false;  // In this frame.
};

// Each is in a file of its own.
void bind_runtime_api(const std::shared_ptr<Runner>& shared);
void bind_message_api(Runner& runner);
void bind_object_api(Runner& runner);
void set_restorers(Runner& runner);

// Null if there is no such object.
Ref<ScriptGameObject> handle_of(Runner& runner, GameObjectId id);

}  // namespace ccs::modules
