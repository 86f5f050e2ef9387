#include "ccscript/script_host.h"

#include <fmt/core.h>

#include <array>

#include "framework/entries/handlers.h"
#include "framework/entries/runner.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/os/process.h"

namespace ccs {

using namespace framework;

namespace {

EntryInfo info_of(const Runner& runner, const Entry& entry) {
  EntryInfo info{entry.manifest, runner.lifecycle.state_of(entry), entry.stage, entry.generation,
                 entry.module};
  for (const Entry::Edge& edge : entry.edges) info.dependencies.push_back(status_of(edge));
  info.errors = entry.problems();
  return info;
}

// Throws Error unless it is loaded, and has a class.
Entry& require_class(const Runner& runner, std::string_view id) {
  runner.refuse_if_validating("call an entry");
  Entry& entry = runner.entries.require(id);
  if (!entry.module || entry.is_stopped) {
    throw_error(Problem::NoSuchEntry, fmt::format("'{}' is not loaded, or has stopped", id));
  }
  if (entry.manifest.class_name.empty()) {
    throw_error(Problem::InvalidClass, fmt::format("'{}' has no class", id), entry.manifest.path);
  }
  return entry;
}

Selection selecting(Selection::Kind kind, std::string_view id, const RestoreOptions& options) {
  return {kind, std::string(id), std::make_shared<RestoreOptions>(options)};
}

}  // namespace

bool validate_only_from_environment() {
  const std::string value = ascii::lower(environment_variable("CCS_SCRIPT_VALIDATE_ONLY"));
  return !value.empty() && value != "0" && value != "false" && value != "no" && value != "off";
}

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
    : engine_(engine), runner_(Runner::claim(engine, *this, std::move(options))) {}

ScriptHost::~ScriptHost() {
  if (!runner_->belongs_to(*this)) return;
  runner_->close();
  runner_->end_if_unused();
}

Runner& ScriptHost::runner() const {
  if (runner_->belongs_to(*this)) return *runner_;
  throw_error(Problem::HostReplaced, "another ScriptHost has taken over the engine");
}

Bus& ScriptHost::bus() { return runner().bus; }
GameObjects& ScriptHost::objects() { return runner().objects; }

Result<void> ScriptHost::add_system(std::string name, int layer, std::function<void()> system,
                                    std::string owner) {
  return as_result([&] {
    return runner().add_system(std::move(name), layer, std::move(system), std::move(owner));
  });
}

Result<Language*> ScriptHost::add_language(std::string name, std::unique_ptr<Language> language) {
  return as_result([&] { return runner().add_language(std::move(name), std::move(language)); });
}

void ScriptHost::remove_owner(std::string_view owner) {
  if (runner_->belongs_to(*this)) runner_->remove_owner(owner);
}

Result<void> ScriptHost::load(EntrySource& source) {
  return as_result([&] { return runner().load(source); });
}

void ScriptHost::start() { runner().start(); }
void ScriptHost::frame() { runner().frame(); }

void ScriptHost::stop() {
  if (runner_->belongs_to(*this)) runner_->stop();
}

void ScriptHost::pause() { runner_->succeeds(runner().set_paused(true)); }
void ScriptHost::resume() { runner_->succeeds(runner().set_paused(false)); }
void ScriptHost::reset() { runner_->succeeds(runner().reset()); }

Result<void> ScriptHost::enable(std::string_view id, bool is_enabled) {
  return as_result([&] { return runner().enable(id, is_enabled); });
}

Result<void> ScriptHost::reload(std::string_view id) {
  return as_result([&] { return runner().update({Selection::Kind::One, std::string(id)}); });
}

Result<void> ScriptHost::reload_all() {
  return as_result([&] { return runner().update({Selection::Kind::All}); });
}

Result<void> ScriptHost::refresh() {
  return as_result([&] { return runner().update({Selection::Kind::Changed}); });
}

Result<void> ScriptHost::reload(std::string_view id, const RestoreOptions& options) {
  return as_result([&] { return runner().update(selecting(Selection::Kind::One, id, options)); });
}

Result<void> ScriptHost::reload_all(const RestoreOptions& options) {
  return as_result([&] { return runner().update(selecting(Selection::Kind::All, {}, options)); });
}

Result<void> ScriptHost::refresh(const RestoreOptions& options) {
  return as_result(
      [&] { return runner().update(selecting(Selection::Kind::Changed, {}, options)); });
}

std::vector<EntryInfo> ScriptHost::entries() const {
  std::vector<EntryInfo> all;
  if (!runner_->belongs_to(*this)) return all;
  for (const Entry* entry : runner_->entries.list_present())
    all.push_back(info_of(*runner_, *entry));
  return all;
}

std::optional<EntryInfo> ScriptHost::find_entry(std::string_view id) const {
  const Entry* entry = runner_->belongs_to(*this) ? runner_->entries.find_present(id) : nullptr;
  return entry != nullptr ? std::optional(info_of(*runner_, *entry)) : std::nullopt;
}

bool ScriptHost::is_paused() const { return runner().lifecycle.is_paused(); }
bool ScriptHost::validates_only() const { return runner().validates_only(); }
std::uint32_t ScriptHost::frame_index() const { return runner().frame_index; }

Result<ExecutorInstance> ScriptHost::instantiate(std::string_view executor, GameObjectId object) {
  return as_result([&] {
    Entry& entry = require_class(runner(), executor);
    if (!entry.manifest.is_executor) {
      throw_error(Problem::InvalidClass, fmt::format("'{}' is no executor", executor),
                  entry.manifest.path);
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
    const Entry& entry = require_class(runner(), id);
    // The engine then says that there is none, and what is nearest.
    const MethodName missing{*entry.module, fmt::format("{}::{}", entry.manifest.class_name, name)};
    return framework::locate_method(engine_, entry, name).value_or(missing);
  });
}

}  // namespace ccs
