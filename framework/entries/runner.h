// All that a ScriptHost has, and the order of a frame.
//
// An engine has at most one Runner, which the framework's bindings refer to. It ends with its
// ScriptHost, unless a module still imports those bindings or a package has registered with it. It
// then waits, empty, for the engine's next ScriptHost.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ccscript/script_host.h"
#include "framework/entries/actors.h"
#include "framework/entries/entities.h"
#include "framework/entries/entry_table.h"
#include "framework/entries/lifecycle.h"
#include "framework/entries/loader.h"
#include "framework/entries/object_register.h"
#include "framework/events/event_bus.h"
#include "framework/events/script_events.h"
#include "framework/script_host_access.h"
#include "runtime/binding/binding_owner.h"
#include "runtime/engine/time_allowance.h"

namespace ccs::framework {

class Runner final : public ScriptHostAccess {
 public:
  // A change to the entries. It gives the errors that it has reported.
  using Request = std::function<Diagnostics()>;

  // Gives the engine's Runner to the ScriptHost. Throws std::invalid_argument if another has it,
  // and has not stopped.
  static std::shared_ptr<Runner> claim(Engine& engine, const ScriptHost& host,
                                       ScriptHostOptions options);

  explicit Runner(Engine& engine);

  bool belongs_to(const ScriptHost& host) const override { return host_ == &host; }
  bool is_paused() const override { return lifecycle.is_paused(); }
  ScriptHostMaker maker() const override { return make_script_host; }
  Bus& event_bus() override { return bus; }
  GameObjects& game_objects() override { return objects; }
  void begin_replacing_owner() override { bus.begin_replacing_owner(); }
  void end_replacing_owner() override { bus.end_replacing_owner(); }
  void add_package_manager() override { ++package_managers_; }
  void remove_package_manager() override;

  // Lets go of all that belongs to the ScriptHost, and calls no script.
  void close();
  // Unbinds the framework's script API, unless anything still needs it.
  void end_if_unused();

  Result<void> load(EntrySource& source);
  void start();
  void frame();
  void stop();
  bool is_stopped() const { return is_stopped_; }
  // After stop(): loads the entries anew. Gives their errors, which have been reported too.
  Diagnostics begin_new_game(const Selection& selection);
  // Unlinks the entries, with all that they have made, and calls no script.
  void end_game();

  bool validates_only() const { return options_.validates_only; }
  // Throws Error if it does.
  void refuse_if_validating(std::string_view action) const;

  // Carries it out now if no script, listener or system is running, and else once none is. An
  // update is left out if the same one waits already.
  Result<void> request(Request change, std::optional<Selection> update = {});
  Result<void> enable(std::string_view id, bool is_enabled);
  Result<void> update(const Selection& selection);
  Result<void> set_paused(bool is_paused);
  Result<void> reset();
  void serve_waiting_requests();
  bool has_requests() const { return !requests_.empty(); }
  void drop_requests() { requests_.clear(); }
  // Throws std::logic_error unless no script, listener or system is running.
  void require_idle(std::string_view action) const;

  Result<void> add_system(std::string name, int layer, std::function<void()> call,
                          std::string owner) override;
  Result<Language*> add_language(std::string name, std::unique_ptr<Language> language);
  void remove_owner(std::string_view owner) override;
  void note_package(std::string owner) override { packages_.insert(std::move(owner)); }

  void report(const Diagnostics& diagnostics) const;
  // For a bound function that goes on after a failure: warns at the script's place.
  bool succeeds(const Result<void>& result);
  void log(std::string_view text) const;

 private:
  // First, as the parts below use it.
  ScriptHostOptions options_;
  std::optional<BindingOwner> bindings_;

 public:
  Engine& engine;
  TimeAllowance allowance;
  EventBus bus;
  ScriptEvents events;
  EntryTable entries;
  Lifecycle lifecycle;
  Actors actors;
  ObjectRegister objects;
  Loader loader;
  std::uint32_t frame_index = 0;
  std::map<std::string, std::string> renames{};  // Of the restore that is under way.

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

  void bind_api();
  void remove_owners(const OwnerFilter& is_removed);
  Diagnostics unlink_ended_modules();
  std::shared_ptr<Actor> owner_of(const EventCallback& callback) const;
  bool is_busy() const;
  void serve_requests();
  void run_systems(bool are_early);
  void call_back(const EventCallback& callback, const EventCopy& event);
  void release_game_object(GameObjectId id);
  void shut_down_languages();

  const ScriptHost* host_ = nullptr;
  std::size_t package_managers_ = 0;
  std::set<std::string, std::less<>> packages_;
  std::vector<ModuleId> ended_modules_;           // Of an earlier game, and not yet unlinked.
  std::vector<std::shared_ptr<System>> systems_;  // In order.
  std::vector<std::shared_ptr<System>> running_systems_;
  std::vector<std::pair<std::string, std::unique_ptr<Language>>> languages_;
  std::deque<WaitingRequest> requests_;
  bool is_stopped_ = false;
  bool is_working_ = false;
  bool has_warned_of_validation_ = false;
  bool has_warned_of_queue_ = false;  // In this frame.
};

// Each is in a file of its own.
void bind_runtime_api(Runner& runner);
void bind_message_api(Runner& runner);
void bind_object_api(Runner& runner);
void set_restorers(Runner& runner);
void remove_restorers(Engine& engine);

// Null if there is no such object.
Ref<ScriptGameObject> handle_of(Runner& runner, GameObjectId id);

}  // namespace ccs::framework
