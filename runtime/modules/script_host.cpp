#include "ccscript/script_host.h"

#include <fmt/core.h>

#include <array>

#include "runtime/as_result.h"
#include "runtime/modules/handlers.h"
#include "runtime/modules/problems.h"
#include "runtime/modules/runner.h"

namespace ccs {

using namespace modules;

namespace {

EntryInfo info_of(const Runner& runner, const Entry& entry) {
  EntryInfo info{entry.manifest, runner.lifecycle.state_of(entry), entry.stage, entry.generation,
                 entry.module};
  for (const Entry::Edge& edge : entry.edges) info.dependencies.push_back(status_of(edge));
  info.errors = entry.problems();
  return info;
}

// Throws Error unless it is loaded, and has a class.
Entry& require_class(const Roster& roster, std::string_view id) {
  Entry& entry = roster.require(id);
  if (!entry.module || entry.is_stopped) {
    throw Error({error(kNoSuchEntry, fmt::format("'{}' is not loaded, or has stopped", id))});
  }
  if (entry.manifest.class_name.empty()) {
    throw Error(
        {error(kInvalidClass, fmt::format("'{}' has no class", id), {entry.manifest.path})});
  }
  return entry;
}

}  // namespace

std::string_view to_string(EntryState state) {
  constexpr std::array kNames = {"Loaded",   "Starting", "Running", "Paused",
                                 "Disabled", "Blocked",  "Failed",  "Stopped"};
  return kNames.at(static_cast<std::size_t>(state));
}

std::string_view to_string(EntryStage stage) {
  constexpr std::array kNames = {"Discovery", "Dependencies", "Compile", "Link", "Start", "Run"};
  return kNames.at(static_cast<std::size_t>(stage));
}

std::string_view to_string(DependencyStatus status) {
  constexpr std::array kNames = {"Ok", "Missing", "TooOld", "TooNew", "Failed", "Circular"};
  return kNames.at(static_cast<std::size_t>(status));
}

ScriptHost::ScriptHost(Engine& engine, ScriptHostOptions options)
    : engine_(engine), runner_(std::make_shared<Runner>(engine, std::move(options))) {
  bind_object_api(*runner_);
  bind_runtime_api(runner_);
  bind_message_api(*runner_);
  set_restorers(*runner_);
}

ScriptHost::~ScriptHost() { runner_->close(); }

Bus& ScriptHost::bus() { return runner_->bus; }
GameObjects& ScriptHost::objects() { return runner_->objects; }

Result<void> ScriptHost::add_system(std::string name, int layer, std::function<void()> system,
                                    std::string owner) {
  return runner_->add_system(std::move(name), layer, std::move(system), std::move(owner));
}

Result<Language*> ScriptHost::add_language(std::string name, std::unique_ptr<Language> language) {
  return runner_->add_language(std::move(name), std::move(language));
}

void ScriptHost::remove_owner(std::string_view owner) { runner_->remove_owner(owner); }

Result<void> ScriptHost::load(EntrySource& source) {
  runner_->require_idle("load");
  runner_->loader.set_source(&source);
  return reload_all();
}

void ScriptHost::start() { runner_->start(); }
void ScriptHost::frame() { runner_->frame(); }
void ScriptHost::stop() { runner_->stop(); }

void ScriptHost::pause() { runner_->succeeds(runner_->set_paused(true)); }
void ScriptHost::resume() { runner_->succeeds(runner_->set_paused(false)); }
void ScriptHost::reset() { runner_->succeeds(runner_->reset()); }

Result<void> ScriptHost::enable(std::string_view id, bool is_enabled) {
  return runner_->enable(id, is_enabled);
}

Result<void> ScriptHost::reload(std::string_view id) {
  return runner_->update({Selection::Kind::One, std::string(id)});
}

Result<void> ScriptHost::reload_all() { return runner_->update({Selection::Kind::All}); }
Result<void> ScriptHost::refresh() { return runner_->update({Selection::Kind::Changed}); }

std::vector<EntryInfo> ScriptHost::entries() const {
  std::vector<EntryInfo> all;
  for (const Entry* entry : runner_->roster.in_order()) all.push_back(info_of(*runner_, *entry));
  return all;
}

std::optional<EntryInfo> ScriptHost::find_entry(std::string_view id) const {
  const Entry* entry = runner_->roster.find(id);
  return entry != nullptr ? std::optional(info_of(*runner_, *entry)) : std::nullopt;
}

bool ScriptHost::is_paused() const { return runner_->lifecycle.is_paused(); }
std::uint32_t ScriptHost::frame_index() const { return runner_->frame_index; }

Result<ExecutorInstance> ScriptHost::instantiate(std::string_view executor, GameObjectId object) {
  return as_result([&] {
    Entry& entry = require_class(runner_->roster, executor);
    if (!entry.manifest.is_executor) {
      throw Error({error(kInvalidClass, fmt::format("'{}' is no executor", executor),
                         {entry.manifest.path})});
    }
    runner_->objects.require(object);
    const std::shared_ptr<Actor> actor = runner_->actors.instantiate(entry, object);
    // Its constructor can have destroyed the object.
    if (runner_->objects.find(object) == nullptr) runner_->actors.close({&actor, 1});
    runner_->objects.require(object);
    return ExecutorInstance{actor->self, actor->context, actor->address};
  });
}

Result<MethodName> ScriptHost::locate_method(std::string_view id, std::string_view name) const {
  return as_result([&] {
    const Entry& entry = require_class(runner_->roster, id);
    // The engine then says that there is none, and what is nearest.
    const MethodName missing{*entry.module, fmt::format("{}::{}", entry.manifest.class_name, name)};
    return modules::locate_method(engine_, entry, name).value_or(missing);
  });
}

}  // namespace ccs
