// Calls the phases of entries, and keeps track of the scripts that wait.
//
// Nothing is called the moment it is asked for. An entry has a set of phases that are due, and a
// sweep calls one phase for all the entries that are free and have it next. So each phase runs for
// all before the next begins, and an entry that waits, is blocked or has failed catches up later.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "ccscript/scheduler.h"
#include "framework/entries/entry_table.h"
#include "framework/events/event_bus.h"

namespace ccs::framework {

// Whose a task is.
struct Waiter {
  enum class Kind {
    Phase,
    Message,
    Callback,
    HostCall,  // The host has started it, so its error is not the entry's.
  };

  Kind kind;
  std::shared_ptr<Actor> actor;  // Null for a callback that is no entry's.
  Phase phase{};                 // For that kind.
};

class Lifecycle {
 public:
  Lifecycle(Engine& engine, EntryTable& entries, Reporter report)
      : engine_(engine), table_(entries), report_(std::move(report)) {}

  // Between these, Wait is bound and counts the frames of resume_tasks().
  void open();
  void close();

  // These only make phases due.
  void begin_anew(Entry& entry) const;
  static void set_enabled(Entry& entry, bool is_enabled);
  void set_paused(bool is_paused);
  void reset();
  // A phase that was due while its function had vanished is due again once that is back.
  static void set_handlers(Entry& entry, const Handlers& handlers);

  void start() { is_started_ = true; }
  // Calls all that is due, but for Update.
  void catch_up();
  void resume_tasks();
  void update();
  void sweep(Phase phase);
  // Cancels what the entries wait for, and calls OnDisable and OnDestroy.
  void tear_down();
  // Cancels the entries' tasks, and calls nothing. It is then as before start().
  void end_game();

  // Takes note of how a call went: an error fails its entry, and a task is waited for.
  void track(const Result<Progress<void>>& call, const Waiter& waiter);
  void track_host_call(TaskId task, std::shared_ptr<Actor> actor);
  // The object of the entry's class.
  Result<Object> new_instance(const Entry& entry) const;
  // Cancels the tasks of actors that are gone, and of entries that have failed.
  void cancel_orphans();
  // Takes note of the tasks that the host has finished. No script may be running.
  void forget_ended_tasks();
  // Takes note of the tasks that a reload has dropped, or given back.
  void follow_reload(const RestoreReport& report);
  // An entry that has got through Start goes on, whatever becomes of its dependencies.
  void update_blockers();

  bool is_started() const { return is_started_; }
  bool is_paused() const { return is_paused_; }
  EntryState state_of(const Entry& entry) const;
  // The name of what is running for it, or else waiting. Empty if nothing is.
  std::string_view active_phase(const Actor& actor) const;

  // For saves.
  Scheduler& scheduler() { return scheduler_.value(); }
  const std::map<TaskId, Waiter>& waiters() const { return waiters_; }
  void adopt(bool is_paused, std::map<TaskId, Waiter> waiters);

 private:
  std::vector<TaskId> list_halted() const;
  void call(Entry& entry, Phase phase);
  void hurry(const Entry& entry);
  void take_up(TaskId task, Waiter waiter);
  void finish(const Waiter& waiter, const Diagnostics& errors);
  void cancel_if(const std::function<bool(const Actor&)>& is_cancelled);

  Engine& engine_;
  EntryTable& table_;
  Reporter report_;
  std::optional<Scheduler> scheduler_;
  std::map<TaskId, Waiter> waiters_;
  std::map<TaskId, Waiter> dropped_;  // By reloads. The engine may give them back.
  bool is_started_ = false;
  bool is_paused_ = false;
};

}  // namespace ccs::framework
