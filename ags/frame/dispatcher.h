// Runs script functions as AGS's engine does: which scripts get an event and in what order, what
// ClaimEvent stops, and what has to wait until the running script has ended.
//
// As in AGS, a blocking call simply blocks, and scripts run within it. A script error leaves every
// function here as an Error.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/raw_calls.h"

namespace ccs::frame {

// Gives a variable a value for as long as this exists.
template <typename T>
class Scoped {
 public:
  Scoped(T& variable, std::type_identity_t<T> value)
      : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;
  ~Scoped() { variable_ = std::move(before_); }

 private:
  T& variable_;
  T before_;
};

class Dispatcher {
 public:
  using Arguments = std::vector<raw::Word>;
  using Action = std::function<void()>;
  enum class Command { ChangeRoom, Dialog, EndGame, Save };

  // AGS 3 `queues` the events that a script causes, and AGS 4 runs them within that script.
  Dispatcher(Engine& engine, bool queues) : engine_(engine), queues_(queues) {}

  // The script modules and then the global script.
  void set_modules(std::vector<ModuleId> modules);
  // Counts as a change of room, which ends the events that are under way.
  void set_room(std::optional<ModuleId> room);
  std::optional<ModuleId> room() const { return room_; }
  std::uint32_t room_changes() const { return room_changes_; }

  // Calls a function if the module has it, and then does what that has left for later.
  std::optional<std::int32_t> run(ModuleId module, std::string_view function,
                                  const Arguments& arguments = {});
  // The same for something that calls script by itself.
  void run_as_script(const Action& action);
  // As game_start and repeatedly_execute are run.
  void run_in_modules(std::string_view function);
  // In the room and then in each module, until one claims the event.
  void run_claimable(std::string_view function, const Arguments& arguments);
  // In each module and then in the room, beside any script that is blocked.
  void run_unblockable(std::string_view function, const Arguments& arguments = {});

  // Does the action now or, if it is to be queued, after the running script and its commands.
  void queue(Action action);
  // A command always waits for the running script, and is dropped if an earlier one conflicts.
  void delay(Command command, Action action);
  // False if no event can be claimed.
  bool claim();

  bool is_in_script() const { return running_ != nullptr; }
  bool can_block() const { return !is_unblockable_; }

 private:
  struct Running {
    std::vector<std::pair<Command, Action>> commands;
    std::vector<Action> queued;
  };

  const raw::Function* find(ModuleId module, std::string_view function, std::size_t arguments);
  const std::vector<ModuleId>& modules_with(std::string_view function);
  void finish(const Running& script);

  Engine& engine_;
  bool queues_;
  std::vector<ModuleId> modules_;
  std::optional<ModuleId> room_;
  std::uint32_t room_changes_ = 0;
  std::map<ModuleId, std::map<std::string, std::optional<raw::Function>, std::less<>>> functions_;
  std::map<std::string, std::vector<ModuleId>, std::less<>> modules_with_;

  Running* running_ = nullptr;
  std::uint32_t depth_ = 0;  // Of scripts that have ended, and whose commands are under way.
  bool is_unblockable_ = false;
  std::optional<bool> is_claimed_;  // Nothing outside a claimable event.
};

}  // namespace ccs::frame
