#include "framework/entries/runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <utility>

#include "framework/events/problems.h"
#include "runtime/engine/engine_access.h"

namespace ccs::framework {
namespace {

ScriptHostOptions with_clock(ScriptHostOptions options) {
  using Clock = std::chrono::steady_clock;
  if (!options.clock) {
    options.clock = [origin = Clock::now()] {
      return std::chrono::duration<double>(Clock::now() - origin).count();
    };
  }
  return options;
}

Place place_of_script(const Engine& engine) {
  const std::vector<StackFrame> stack = engine.call_stack();
  return stack.empty() ? Place() : Place{stack.front().file, stack.front().line};
}

}  // namespace

class Runner::Busy {
 public:
  Busy(Runner& runner, std::string_view action) : runner_(runner) {
    runner.require_idle(action);
    runner.is_working_ = true;
  }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy() { runner_.is_working_ = false; }

 private:
  Runner& runner_;
};

std::shared_ptr<Runner> Runner::claim(Engine& engine, const ScriptHost& host,
                                      ScriptHostOptions options) {
  Extensions& extensions = extensions_of(engine);
  auto* known = extensions.find<ScriptHostAccess>();
  auto runner =
      known != nullptr ? std::static_pointer_cast<Runner>(known->shared_from_this()) : nullptr;
  if (runner == nullptr) {
    runner = std::make_shared<Runner>(engine);
    runner->bind_api();
  } else if (&runner->engine != &engine) {
    throw std::invalid_argument("the engine has been moved while its ScriptHost was in use");
  } else if (runner->host_ != nullptr) {
    if (!runner->is_stopped_ || runner->is_busy()) {
      throw std::invalid_argument("the engine has a ScriptHost already, which has not stopped");
    }
    runner->close();
  }
  runner->lifecycle.open();
  set_restorers(*runner);
  runner->host_ = &host;
  runner->options_ = with_clock(std::move(options));
  if (known == nullptr) extensions.add<ScriptHostAccess>(runner, Extensions::End::BeforeModules);
  listen_to_new_tasks(engine, [&self = *runner](TaskId task, std::optional<ModuleId> module,
                                                const Object& object) {
    self.lifecycle.track_host_call(task, self.actors.owner_of(self.entries.find(module), object));
  });
  runner->bus.set_queue_limit(runner->options_.queue_limit);
  return runner;
}

std::shared_ptr<void> make_script_host(Engine& engine) {
  return std::make_shared<ScriptHost>(engine);
}

void Runner::remove_package_manager() {
  --package_managers_;
  end_if_unused();
}

Runner::Runner(Engine& its_engine)
    : options_(with_clock({})),
      engine(its_engine),
      allowance(engine),
      bus({.report = std::bind_front(&Runner::report, this),
           .clock = [this] { return options_.clock(); },
           .on_declare = [this](const Event& prototype) { events.bind_struct(prototype); },
           .queue_limit = options_.queue_limit}),
      events(engine, bus,
             {.call = std::bind_front(&Runner::call_back, this),
              .succeeds = std::bind_front(&Runner::succeeds, this)}),
      lifecycle(engine, entries, std::bind_front(&Runner::report, this)),
      actors(engine, bus, lifecycle, allowance),
      objects(std::bind_front(&Runner::release_game_object, this)),
      loader(
          {engine, entries, lifecycle, actors, objects, std::bind_front(&Runner::report, this)}) {}

void Runner::bind_api() {
  const BindingOwner::Recording recording(engine.context(), &bindings_.emplace(engine.context()));
  events.bind_api();
  bind_object_api(*this);
  bind_runtime_api(*this);
  bind_message_api(*this);
}

void Runner::close() {
  shut_down_languages();
  options_ = with_clock({});
  objects.forget_all();
  end_game();
  events.remove_if([](const EventCallback&) { return true; });
  events.restart_handles();
  remove_owners([&](std::string_view owner) { return !packages_.contains(owner); });
  events.unbind_unused_structs();
  bus.replace_queue({});
  lifecycle.close();
  listen_to_new_tasks(engine, nullptr);
  loader.set_source(nullptr);
  entries = {};
  frame_index = 0;
  is_stopped_ = false;
  has_warned_of_validation_ = false;
  host_ = nullptr;
}

void Runner::end_if_unused() {
  if (host_ != nullptr || package_managers_ != 0 || !packages_.empty() || !bindings_) return;
  events.unbind_unused_structs();
  if (!bindings_->vacate()) return;
  remove_restorers(engine);
  bindings_.reset();
  extensions_of(engine).remove<ScriptHostAccess>();
}

Result<void> Runner::load(EntrySource& source) {
  require_idle("load");
  loader.set_source(&source);
  return update({Selection::Kind::All});
}

void Runner::start() {
  const Busy busy(*this, "start");
  if (is_stopped_) begin_new_game({Selection::Kind::All});
  if (validates_only()) {
    if (std::exchange(has_warned_of_validation_, true)) return;
    return report({as_warning(
        diagnose(Problem::ValidateOnly, "the ScriptHost only validates, so nothing is run"))});
  }
  if (is_stopped_) return;
  lifecycle.start();
  lifecycle.catch_up();
  serve_requests();
}

void Runner::frame() {
  if (!lifecycle.is_started() && !is_stopped_) start();
  const Busy busy(*this, "frame");
  serve_requests();
  ++frame_index;
  has_warned_of_queue_ = false;
  if (validates_only()) return bus.replace_queue({});

  actors.forget_ended_instances();
  bus.close_batch();
  lifecycle.resume_tasks();
  lifecycle.catch_up();
  allowance.renew();
  actors.deliver_held();
  allowance.renew();
  bus.deliver_batch(allowance);
  serve_requests();
  if (lifecycle.is_paused()) return;

  run_systems(true);
  lifecycle.update();
  run_systems(false);
  lifecycle.sweep(Phase::OnPostProcess);
  serve_requests();
}

void Runner::stop() {
  const Busy busy(*this, "stop");
  lifecycle.tear_down();
  end_game();
  bus.replace_queue({});
  shut_down_languages();
}

Diagnostics Runner::begin_new_game(const Selection& selection) {
  // The new modules would have the same names as the old, which no save could tell apart.
  if (Diagnostics errors = unlink_ended_modules(); !errors.empty()) return errors;
  entries = {};
  frame_index = 0;
  is_stopped_ = false;
  return loader.has_source() ? loader.update(selection) : Diagnostics();
}

void Runner::end_game() {
  lifecycle.end_game();
  objects.destroy_those_of_entries();
  events.remove_if([&](const EventCallback& callback) { return owner_of(callback) != nullptr; });
  events.restart_handles();
  for (const Entry* entry : entries.in_order()) {
    if (entry->module) ended_modules_.push_back(*entry->module);
    actors.close(actors.of(*entry));
  }
  actors.forget_ended_instances();
  entries.retire();
  requests_.clear();
  is_stopped_ = true;
  unlink_ended_modules();
}

// It fails while a module of the host's own imports from one.
Diagnostics Runner::unlink_ended_modules() {
  if (ended_modules_.empty()) return {};
  cancel_tasks_in(engine, ended_modules_);
  Diagnostics errors = engine.unlink(ended_modules_).diagnostics();
  if (errors.empty()) ended_modules_.clear();
  // Any reload forgets what was kept aside for modules that are gone, and frees what that holds.
  if (errors.empty() && !state_kept_aside(engine).empty()) {
    report(ccs::reload(engine, {}, {.accept = [](const RestoreReport&) { return true; }})
               .diagnostics());
  }
  report(errors);
  return errors;
}

void Runner::refuse_if_validating(std::string_view action) const {
  if (!validates_only()) return;
  throw_error(Problem::ValidateOnly,
              fmt::format("the ScriptHost only validates, so it cannot {}", action));
}

bool Runner::is_busy() const {
  return is_working_ || bus.is_delivering() || engine.calling_module().has_value();
}

void Runner::require_idle(std::string_view action) const {
  if (!is_busy()) return;
  throw std::logic_error(
      fmt::format("ScriptHost::{} cannot be called from a script, a listener or a system", action));
}

Result<void> Runner::request(Request change, std::optional<Selection> update) {
  if (!is_busy()) {
    const Busy busy(*this, {});
    Diagnostics errors = change();
    lifecycle.catch_up();
    return errors;
  }
  if (update && std::ranges::count(requests_, update, &WaitingRequest::update) != 0) return {};
  if (requests_.size() >= options_.queue_limit) {
    return diagnose(Problem::QueueFull, fmt::format("{} requests wait already", requests_.size()));
  }
  requests_.push_back({std::move(change), std::move(update)});
  return {};
}

// Those that come meanwhile wait for the next time, so an entry cannot reload itself for ever.
void Runner::serve_requests() {
  allowance.renew();
  for (std::size_t left = requests_.size(); left > 0 && !requests_.empty(); --left) {
    const Request change = std::move(requests_.front().change);
    requests_.pop_front();
    change();
    lifecycle.catch_up();
    if (allowance.is_spent()) return;
  }
}

void Runner::serve_waiting_requests() {
  const Busy busy(*this, {});
  serve_requests();
}

Result<void> Runner::enable(std::string_view id, bool is_enabled) {
  if (Result<void> known = catching([&] { entries.require_present(id); }); !known) return known;
  if (is_stopped_) {
    return diagnose(Problem::NoGame, fmt::format("'{}' has stopped: load it again first", id));
  }
  return request([this, id = std::string(id), is_enabled] {
    Entry* entry = entries.find(id);
    if (entry == nullptr) return Diagnostics();
    Lifecycle::set_enabled(*entry, is_enabled);
    if (!entry->module) entry->was_enabled = is_enabled;
    return Diagnostics();
  });
}

Result<void> Runner::update(const Selection& selection) {
  if (!loader.has_source()) {
    return diagnose(Problem::NoGame, "there is nothing to reload, as nothing has been loaded");
  }
  if (selection.kind == Selection::Kind::One) {
    if (Result<void> known = catching([&] { entries.require(selection.id); }); !known) return known;
  }
  const auto change = [this, selection] {
    return is_stopped_ ? begin_new_game(selection) : loader.update(selection);
  };
  return request(change, selection);
}

Result<void> Runner::set_paused(bool is_paused) {
  return request([this, is_paused] {
    lifecycle.set_paused(is_paused);
    return Diagnostics();
  });
}

Result<void> Runner::reset() {
  return request([this] {
    lifecycle.reset();
    return Diagnostics();
  });
}

Result<void> Runner::add_system(std::string name, int layer, std::function<void()> call,
                                std::string owner) {
  if (std::ranges::count(systems_, name, &System::name) != 0) {
    return diagnose(Problem::NameTaken, fmt::format("there is a system '{}' already", name));
  }
  systems_.insert(
      std::ranges::upper_bound(systems_, layer, {}, &System::layer),
      std::make_shared<System>(System{std::move(name), std::move(owner), layer, std::move(call)}));
  return {};
}

// From a copy of the list, since a system may add or remove others.
void Runner::run_systems(bool are_early) {
  running_systems_ = systems_;
  for (const std::shared_ptr<System>& system : running_systems_) {
    if (!system->is_removed && (system->layer < 0) == are_early) {
      report(catching(system->call).diagnostics());
    }
  }
  running_systems_.clear();
}

Result<Language*> Runner::add_language(std::string name, std::unique_ptr<Language> language) {
  if (std::ranges::any_of(languages_, [&](const auto& known) { return known.first == name; })) {
    return diagnose(Problem::NameTaken, fmt::format("there is a language '{}' already", name));
  }
  if (const Result<void> started = language->start(bus, name); !started) {
    remove_owner(name);
    return started.diagnostics();
  }
  return languages_.emplace_back(std::move(name), std::move(language)).second.get();
}

void Runner::shut_down_languages() {
  for (; !languages_.empty(); languages_.pop_back()) {
    remove_owner(languages_.back().first);
    languages_.back().second->shut_down();
  }
}

void Runner::remove_owner(std::string_view owner) {
  if (owner.empty()) return;  // That is what has no owner.
  if (const auto package = packages_.find(owner); package != packages_.end())
    packages_.erase(package);
  remove_owners([&](std::string_view other) { return other == owner; });
}

void Runner::remove_owners(const OwnerFilter& is_removed) {
  for (const std::shared_ptr<System>& system : systems_)
    system->is_removed = is_removed(system->owner);
  std::erase_if(systems_, [](const auto& system) { return system->is_removed; });
  objects.remove_owners(is_removed);
  bus.remove_owners(is_removed);
}

std::shared_ptr<Actor> Runner::owner_of(const EventCallback& callback) const {
  return actors.owner_of(entries.find(callback.module()), callback.object());
}

void Runner::call_back(const EventCallback& callback, const EventCopy& event) {
  const Waiter waiter{Waiter::Kind::Callback, owner_of(callback)};
  const Actor* owner = waiter.actor.get();
  if (owner != nullptr && (owner->entry == nullptr || !owner->entry->is_active())) return;
  // The reload that took its function away has warned of that, and the next may bring it back.
  if (is_stale_delegate(callback) && callback.module()) return;
  const Result<Progress<void>> call = callback.start(event);
  if (!call && is_stale_delegate(callback)) {
    report({as_warning(call.diagnostics().front())});
    return events.remove_if([&](const EventCallback& other) { return other == callback; });
  }
  lifecycle.track(call, waiter);
}

void Runner::release_game_object(GameObjectId id) {
  const std::vector<std::shared_ptr<Actor>> instances = actors.of(id);
  for (const std::shared_ptr<Actor>& instance : instances) {
    if (instance->self) events.remove_methods_of(instance->self);
    for (const auto& [name, former] : instance->former_selves) events.remove_methods_of(former);
  }
  actors.close(instances);
}

void Runner::report(const Diagnostics& diagnostics) const {
  if (!options_.report) return;
  for (const Diagnostic& diagnostic : diagnostics) options_.report(diagnostic);
}

bool Runner::succeeds(const Result<void>& result) {
  if (result) return true;
  Diagnostic warning = as_warning(result.diagnostics().front());
  if (is(warning, Problem::QueueFull) && std::exchange(has_warned_of_queue_, true)) return false;
  warning.place = place_of_script(engine);
  report({std::move(warning)});
  return false;
}

void Runner::log(std::string_view text) const {
  if (options_.log) options_.log({options_.clock(), place_of_script(engine), text});
}

}  // namespace ccs::framework
