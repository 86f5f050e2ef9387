#include "runtime/modules/runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "runtime/modules/problems.h"

namespace ccs::modules {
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

Runner::Runner(Engine& its_engine, ScriptHostOptions options)
    : options_(with_clock(std::move(options))),
      engine(its_engine),
      allowance(engine),
      bus({.report = std::bind_front(&Runner::report, this),
           .clock = [this] { return options_.clock(); },
           .on_declare = [this](const Event& prototype) { events.bind_struct(prototype); },
           .queue_limit = options_.queue_limit}),
      events(engine, bus,
             {.may_call =
                  [this](const EventCallback& callback) {
                    const Entry* entry = roster.find(callback.module());
                    return entry == nullptr || entry->is_active();
                  },
              .call = std::bind_front(&Runner::call_back, this),
              .succeeds = std::bind_front(&Runner::succeeds, this)}),
      lifecycle(engine, roster, std::bind_front(&Runner::report, this)),
      actors(engine, bus, lifecycle, allowance, options_.queue_limit),
      objects(std::bind_front(&Runner::release_game_object, this)),
      loader({engine, roster, lifecycle, actors, std::bind_front(&Runner::report, this),
              std::bind_front(&Runner::release, this)}) {}

void Runner::start() {
  const Busy busy(*this, "start");
  lifecycle.start();
  lifecycle.catch_up();
  serve_requests();
}

void Runner::frame() {
  if (!lifecycle.is_started()) start();
  const Busy busy(*this, "frame");
  serve_requests();
  ++frame_index;
  has_warned_of_queue_ = false;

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
  lifecycle.tear_down(roster.in_order());
  for (Entry* entry : roster.in_order()) {
    if (entry->module) release(*entry);
  }
  requests_.clear();
  loader.set_source(nullptr);
  shut_down_languages();
}

void Runner::close() {
  shut_down_languages();
  for (Entry* entry : roster.in_order()) actors.close(actors.of(*entry));
  roster = {};
  events.remove_if([](const EventCallback&) { return true; });
  bus.clear();
  objects.clear();
  systems_.clear();
  requests_.clear();
  loader.set_source(nullptr);
  options_ = with_clock({});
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
    return failure(error(kQueueFull, fmt::format("{} requests wait already", requests_.size())));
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
  if (Result<void> known = catching([&] { roster.require(id); }); !known) return known;
  return request([this, id = std::string(id), is_enabled] {
    if (Entry* entry = roster.find(id)) Lifecycle::set_enabled(*entry, is_enabled);
    return Diagnostics();
  });
}

Result<void> Runner::update(const Selection& selection) {
  if (selection.kind == Selection::Kind::One) {
    if (Result<void> known = catching([&] { roster.require(selection.id); }); !known) return known;
  }
  return request([this, selection] { return loader.update(selection); }, selection);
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
    return failure(error(kNameTaken, fmt::format("there is a system '{}' already", name)));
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
    return error(kNameTaken, fmt::format("there is a language '{}' already", name));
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
  for (const std::shared_ptr<System>& system : systems_)
    system->is_removed = system->owner == owner;
  std::erase_if(systems_, [](const auto& system) { return system->is_removed; });
  objects.remove_owner(owner);
  bus.remove_owner(owner);
}

void Runner::call_back(const EventCallback& callback, const Object& event) {
  const Entry* entry = roster.find(callback.module());
  const Waiter waiter{Waiter::Kind::Callback, entry != nullptr ? entry->actor : nullptr};
  const Result<Progress<void>> call = callback.start(event);
  // A reload has taken its function away, which is no reason to stop the entry.
  if (!call && call.diagnostics().front().id == "stale-delegate" &&
      call.diagnostics().front().stack.empty()) {
    report({as_warning(call.diagnostics().front())});
    return events.remove_if([&](const EventCallback& other) { return other == callback; });
  }
  lifecycle.track(call, waiter);
}

void Runner::release(Entry& entry) {
  events.remove_if(
      [&](const EventCallback& callback) { return callback.module() == entry.module; });
  actors.close(actors.of(entry));
}

void Runner::release_game_object(GameObjectId id) {
  const std::vector<std::shared_ptr<Actor>> instances = actors.of(id);
  for (const std::shared_ptr<Actor>& instance : instances) {
    if (!instance->self) continue;
    events.remove_methods_of(instance->self);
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
  if (warning.id == kQueueFull && std::exchange(has_warned_of_queue_, true)) return false;
  warning.place = place_of_script(engine);
  report({std::move(warning)});
  return false;
}

void Runner::log(std::string_view text) const {
  if (options_.log) options_.log({options_.clock(), place_of_script(engine), text});
}

}  // namespace ccs::modules
