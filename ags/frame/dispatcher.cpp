#include "ags/frame/dispatcher.h"

#include <algorithm>

#include "support/diagnostics.h"

namespace ccs::frame {
namespace {

bool leaves_room(Dispatcher::Command command) {
  return command == Dispatcher::Command::ChangeRoom || command == Dispatcher::Command::EndGame;
}

}  // namespace

void Dispatcher::set_modules(std::vector<ModuleId> modules) {
  modules_ = std::move(modules);
  modules_with_.clear();
}

void Dispatcher::set_room(std::optional<ModuleId> room) {
  // The room's script may be linked anew before it is entered again.
  if (room_) functions_.erase(*room_);
  room_ = room;
  ++room_changes_;
}

const raw::Function* Dispatcher::find(ModuleId module, std::string_view function,
                                      std::size_t arguments) {
  using Kind = raw::ScriptType::Kind;
  auto& known = functions_[module];
  const std::string key = std::string(function) + '^' + std::to_string(arguments);
  auto found = known.find(key);
  if (found == known.end()) {
    std::optional<raw::Function> made;
    if (engine_.has_function(module, function)) {
      // As in AGS, any argument will do for any parameter. Only a dialog's result matters.
      const raw::Signature signature{{function.starts_with("_run_dialog") ? Kind::Int : Kind::Void},
                                     std::vector(arguments, raw::ScriptType{Kind::Void})};
      made = *raw::Function::find(engine_, module, function, signature);
    }
    found = known.emplace(key, std::move(made)).first;
  }
  return found->second ? &*found->second : nullptr;
}

const std::vector<ModuleId>& Dispatcher::modules_with(std::string_view function) {
  auto found = modules_with_.find(function);
  if (found == modules_with_.end()) {
    found = modules_with_.emplace(function, modules_).first;
    std::erase_if(found->second, [&](ModuleId id) { return !engine_.has_function(id, function); });
  }
  return found->second;
}

std::optional<std::int32_t> Dispatcher::run(ModuleId module, std::string_view function,
                                            const Arguments& arguments) {
  const raw::Function* found = find(module, function, arguments.size());
  if (found == nullptr) return std::nullopt;
  raw::Word result = 0;
  run_as_script([&, call = *found] { result = call(arguments)->word; });
  return static_cast<std::int32_t>(result);
}

void Dispatcher::run_as_script(const Action& action) {
  Running script;
  {
    const Scoped running(running_, &script);
    action();
  }
  finish(script);
}

void Dispatcher::finish(const Running& script) {
  constexpr std::uint32_t kDeepest = 50;  // As in AGS.
  if (script.commands.empty() && script.queued.empty()) return;
  if (depth_ >= kDeepest) {
    throw_error(Problem::StackOverflow, "the game's events go on causing each other");
  }
  const Scoped deeper(depth_, depth_ + 1);
  const std::uint32_t changes = room_changes_;
  for (const auto& [command, action] : script.commands) {
    if (leaves_room(command) && is_in_script()) {
      delay(command, action);
    } else {
      action();
    }
    if (room_changes_ != changes) return;
  }
  for (const Action& action : script.queued) {
    action();
    if (room_changes_ != changes) return;
  }
}

void Dispatcher::run_in_modules(std::string_view function) {
  const std::uint32_t changes = room_changes_;
  for (const ModuleId module : modules_with(function)) {
    run(module, function);
    if (room_changes_ != changes) return;
  }
}

void Dispatcher::run_claimable(std::string_view function, const Arguments& arguments) {
  const Scoped event(is_claimed_, false);
  if (room_) run(*room_, function, arguments);
  for (const ModuleId module : modules_with(function)) {
    if (is_claimed_ == true) return;
    run(module, function, arguments);
  }
}

void Dispatcher::run_unblockable(std::string_view function, const Arguments& arguments) {
  const Scoped unblockable(is_unblockable_, true);
  const auto call = [&](ModuleId module) {
    if (const raw::Function* found = find(module, function, arguments.size()))
      (*found)(arguments).check();
  };
  for (const ModuleId module : modules_with(function)) call(module);
  if (room_) call(*room_);
}

void Dispatcher::queue(Action action) {
  if (!is_in_script() || !queues_) return action();
  running_->queued.push_back(std::move(action));
}

void Dispatcher::delay(Command command, Action action) {
  if (!is_in_script()) return action();
  const bool conflicts = std::ranges::any_of(running_->commands, [&](const auto& earlier) {
    return leaves_room(earlier.first) ||
           (earlier.first == Command::Dialog && command == Command::Dialog);
  });
  if (!conflicts) running_->commands.emplace_back(command, std::move(action));
}

bool Dispatcher::claim() {
  if (is_claimed_) is_claimed_ = true;
  return is_claimed_.has_value();
}

}  // namespace ccs::frame
