#include "framework/entries/lifecycle.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/engine/engine_access.h"
#include "support/diagnostics.h"

namespace ccs::framework {
namespace {

// After a reload has mended an entry that failed in one of these, it is called again.
constexpr Phases kFirstPhases = {Phase::OnLoad, Phase::Awake, Phase::OnEnable, Phase::Start};
constexpr Phases kWhileDisabled = {Phase::OnPostProcess, Phase::OnDisable, Phase::OnDestroy};

constexpr Phases kChangesOfState = {Phase::OnDisable, Phase::OnEnable, Phase::OnPause,
                                    Phase::OnResume};
// These are called for the very state that halts other scripts, so they must be able to wait in it.
constexpr Phases kNeverHalted = {Phase::OnDisable, Phase::OnPause};
// These come again by themselves.
constexpr Phases kNeverOwed = {Phase::Update, Phase::OnPostProcess, Phase::OnPostLoad};

constexpr int kMostWaitsInTeardown = 1000;

Phases opposite_of(Phase phase) {
  switch (phase) {
    case Phase::OnDisable: return {Phase::OnEnable};
    case Phase::OnEnable: return {Phase::OnDisable};
    case Phase::OnPause: return {Phase::OnResume};
    case Phase::OnResume: return {Phase::OnPause};
    default: return {};
  }
}

// An entry that has not been told of a change need not be told of its undoing.
void add_or_cancel(Phases& phases, Phase phase) {
  const Phases opposite = opposite_of(phase);
  phases = (phases & opposite).is_empty() ? phases | Phases{phase} : phases.without(opposite);
}

bool gets_phases(const Entry& entry) { return entry.is_live() && !entry.manifest.is_executor; }

// A phase that is halted would keep the entry from ever hearing why.
Phases phases_that_may_join(const Entry& entry) {
  if (entry.due.has(Phase::Start)) return {};
  Phases phases = kChangesOfState.without(entry.under_way);
  if (entry.under_way.has(Phase::OnDisable)) phases.remove(Phase::OnEnable);
  if (entry.under_way.has(Phase::OnPause)) phases.remove(Phase::OnResume);
  return phases;
}

std::optional<Phase> next_phase(const Entry& entry) {
  Phases due = entry.is_enabled ? entry.due : entry.due & kWhileDisabled;
  if (due.is_empty() || !gets_phases(entry)) return std::nullopt;
  if (!entry.under_way.is_empty()) due = due & phases_that_may_join(entry);
  return due.first();
}

bool is_orphan(const Actor& actor) {
  return actor.entry == nullptr || !actor.entry->errors.empty();
}

}  // namespace

void Lifecycle::open() {
  scheduler_.emplace(engine_);
  halt_tasks_by(engine_, [this] { return list_halted(); });
}

void Lifecycle::close() {
  halt_tasks_by(engine_, nullptr);
  scheduler_.reset();
  waiters_.clear();
}

void Lifecycle::begin_anew(Entry& entry) const {
  entry.is_enabled = entry.manifest.is_enabled;
  entry.stage = EntryStage::Start;
  entry.phase.reset();
  entry.under_way = {};
  entry.owed = {};
  entry.was_enabled.reset();
  entry.due = {Phase::OnLoad, Phase::Awake, Phase::Start, Phase::OnPostLoad};
  if (entry.is_enabled) entry.due.add(Phase::OnEnable);
  if (is_paused_) entry.due.add(Phase::OnPause);
}

void Lifecycle::set_enabled(Entry& entry, bool is_enabled) {
  if (std::exchange(entry.is_enabled, is_enabled) == is_enabled) return;
  add_or_cancel(entry.due, is_enabled ? Phase::OnEnable : Phase::OnDisable);
}

void Lifecycle::set_paused(bool is_paused) {
  if (std::exchange(is_paused_, is_paused) == is_paused) return;
  for (Entry* entry : table_.in_order()) {
    add_or_cancel(entry->due, is_paused ? Phase::OnPause : Phase::OnResume);
  }
}

void Lifecycle::reset() {
  for (Entry* entry : table_.in_order()) {
    if (!entry->due.has(Phase::OnLoad)) entry->due.add(Phase::OnReset);
  }
}

void Lifecycle::set_handlers(Entry& entry, const Handlers& handlers) {
  for (std::size_t i = 0; i < kPhaseNames.size(); ++i) {
    const auto phase = static_cast<Phase>(i);
    if (!handlers.of(phase)) {
      if (entry.handlers.of(phase)) entry.vanished.add(phase);
      continue;
    }
    entry.vanished.remove(phase);
    if (!entry.owed.has(phase)) continue;
    entry.owed.remove(phase);
    add_or_cancel(entry.due, phase);
    if (phase == Phase::Start) entry.stage = EntryStage::Start;
  }
  entry.has_lost_on_message =
      !handlers.on_message && (entry.has_lost_on_message || entry.handlers.on_message);
  entry.handlers = handlers;
}

void Lifecycle::catch_up() {
  while (is_started_) {
    Phases wanted;
    for (const Entry* entry : table_.in_order()) {
      if (const std::optional<Phase> next = next_phase(*entry)) wanted.add(*next);
    }
    const std::optional<Phase> phase = wanted.first();
    if (!phase) return;
    sweep(*phase);
  }
}

std::vector<TaskId> Lifecycle::list_halted() const {
  std::vector<TaskId> halted;
  for (const auto& [task, waiter] : waiters_) {
    if (waiter.actor == nullptr) continue;
    const Entry* entry = waiter.actor->entry;
    const bool is_exempt = waiter.kind == Waiter::Kind::Phase && kNeverHalted.has(waiter.phase);
    if (is_orphan(*waiter.actor) || entry->is_away ||
        (!is_exempt && (is_paused_ || !entry->is_enabled))) {
      halted.push_back(task);
    }
  }
  return halted;
}

void Lifecycle::resume_tasks() {
  scheduler().advance([this](TaskId task, const Result<Progress<std::int32_t>>& progress) {
    if (progress && !progress->is_finished()) return;
    if (const auto waiter = waiters_.extract(task)) {
      finish(waiter.mapped(), progress.diagnostics());
    } else {
      report_(progress.diagnostics());
    }
  });
  cancel_orphans();
  forget_ended_tasks();
}

void Lifecycle::update() {
  for (Entry* entry : table_.in_order()) {
    if (!entry->is_enabled || !(entry->due | entry->under_way).is_empty() || !gets_phases(*entry))
      continue;
    if (entry->handlers.of(Phase::OnPostProcess)) entry->due.add(Phase::OnPostProcess);
    call(*entry, Phase::Update);
  }
}

void Lifecycle::sweep(Phase phase) {
  const std::span<Entry* const> entries = table_.in_order();
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Entry& entry = *entries[phase == Phase::OnDisable ? entries.size() - 1 - i : i];
    if (next_phase(entry) == phase) call(entry, phase);
  }
}

void Lifecycle::tear_down() {
  const std::span<Entry* const> entries = table_.in_order();
  cancel_if([](const Actor&) { return true; });
  std::vector<Entry*> away;
  for (Entry* entry : entries) {
    const bool has_begun = !entry->due.has(Phase::OnLoad);
    if (std::exchange(entry->is_away, false)) away.push_back(entry);
    set_enabled(*entry, false);
    entry->due = entry->due & Phases{Phase::OnDisable};
    if (has_begun) entry->due.add(Phase::OnDestroy);
  }
  for (const Phase phase : {Phase::OnDisable, Phase::OnDestroy}) {
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
      if (next_phase(**entry) != phase) continue;
      call(**entry, phase);
      hurry(**entry);
    }
  }
  for (Entry* entry : away) entry->is_away = true;
}

void Lifecycle::end_game() {
  for (Entry* entry : table_.in_order()) entry->is_stopped = true;
  cancel_if([](const Actor&) { return true; });
  dropped_.clear();
  is_started_ = false;
  is_paused_ = false;
}

// No more frames come for it, so its waits end at once.
void Lifecycle::hurry(const Entry& entry) {
  if (entry.under_way.is_empty()) return;
  const auto found = std::ranges::find_if(waiters_, [&](const auto& task) {
    return task.second.kind == Waiter::Kind::Phase && task.second.actor == entry.actor;
  });
  const auto [task, waiter] = *found;
  waiters_.erase(found);
  for (int waits = 0; waits < kMostWaitsInTeardown; ++waits) {
    const Result<Progress<void>> progress = engine_.resume<void>(task);
    if (!progress || progress->is_finished()) return finish(waiter, progress.diagnostics());
  }
  static_cast<void>(engine_.cancel(task));
  finish(waiter, {});
  report_({as_warning(
      diagnose(Problem::TeardownCutShort,
               fmt::format("{} of '{}' is cancelled, having waited {} times", name_of(waiter.phase),
                           entry.manifest.id, kMostWaitsInTeardown),
               {entry.manifest.entry}))});
}

void Lifecycle::call(Entry& entry, Phase phase) {
  entry.due.remove(phase);
  const bool is_missed = entry.vanished.has(phase) && !kNeverOwed.has(phase);
  if (is_missed || !(entry.owed & opposite_of(phase)).is_empty()) add_or_cancel(entry.owed, phase);
  const Handler<Object>& handler = entry.handlers.of(phase);
  if (!handler && phase != Phase::OnLoad && phase != Phase::Start) return;

  entry.phase = phase;
  entry.under_way.add(phase);
  Actor& actor = *entry.actor;
  const Waiter waiter{Waiter::Kind::Phase, entry.actor, phase};
  if (!actor.self &&
      (handler.method || (phase == Phase::OnLoad && !entry.provenance.classes.empty()))) {
    const Result<Object> self = new_instance(entry);
    if (!self) return finish(waiter, self.diagnostics());
    actor.self = *self;
  }
  track(handler.start(actor.self, actor.context), waiter);
}

Result<Object> Lifecycle::new_instance(const Entry& entry) const {
  return engine_.call<Object>(*entry.module, EntrySource::kNewInstance);
}

void Lifecycle::track(const Result<Progress<void>>& call, const Waiter& waiter) {
  if (!call || call->is_finished()) return finish(waiter, call.diagnostics());
  waiters_.insert_or_assign(call->task, waiter);
  if (call->is_preempted) scheduler().resume_after(call->task, 1);
  if (waiter.actor != nullptr && is_orphan(*waiter.actor)) cancel_orphans();
}

void Lifecycle::track_host_call(TaskId task, std::shared_ptr<Actor> actor) {
  if (actor != nullptr) waiters_.emplace(task, Waiter{Waiter::Kind::HostCall, std::move(actor)});
}

// For a task that was waiting before. If its place is taken by now, it goes on beside the other.
void Lifecycle::take_up(TaskId task, Waiter waiter) {
  Actor* actor = waiter.actor.get();
  Entry* entry = actor != nullptr ? actor->entry : nullptr;
  if (waiter.kind == Waiter::Kind::Phase && entry != nullptr && actor == entry->actor.get() &&
      !entry->under_way.has(waiter.phase)) {
    if (entry->under_way.is_empty() || kChangesOfState.has(waiter.phase))
      entry->phase = waiter.phase;
    entry->under_way.add(waiter.phase);
    if (waiter.phase == Phase::Start) entry->stage = EntryStage::Start;
  } else if (waiter.kind == Waiter::Kind::Message && entry != nullptr && !actor->is_reading) {
    actor->is_reading = true;
  } else if (waiter.kind != Waiter::Kind::HostCall) {
    waiter.kind = Waiter::Kind::Callback;
  }
  waiters_.insert_or_assign(task, std::move(waiter));
}

void Lifecycle::finish(const Waiter& waiter, const Diagnostics& errors) {
  Entry* entry = waiter.actor != nullptr ? waiter.actor->entry : nullptr;
  if (waiter.kind == Waiter::Kind::Message) waiter.actor->is_reading = false;
  if (waiter.kind == Waiter::Kind::Phase && entry != nullptr) {
    entry->under_way.remove(waiter.phase);
    if (!entry->under_way.is_empty()) entry->phase = entry->under_way.first();
    if (errors.empty() && waiter.phase == Phase::Start) entry->stage = EntryStage::Run;
    if (!errors.empty() && kFirstPhases.has(waiter.phase)) add_or_cancel(entry->due, waiter.phase);
  }
  if (errors.empty()) return;

  report_(errors);
  // One instance's error must not stop the others.
  if (entry == nullptr || entry->manifest.is_executor || waiter.kind == Waiter::Kind::HostCall)
    return;
  append(entry->errors, errors);
  cancel_orphans();
  update_blockers();
}

void Lifecycle::cancel_orphans() { cancel_if(is_orphan); }

// A task that is running just now cannot be cancelled, and is seen to when it next waits.
void Lifecycle::cancel_if(const std::function<bool(const Actor&)>& is_cancelled) {
  std::vector<TaskId> tasks;
  for (const auto& [task, waiter] : waiters_) {
    if (waiter.actor != nullptr && is_cancelled(*waiter.actor)) tasks.push_back(task);
  }
  // Cancelling can dispose of entities, which may lead back here.
  for (const TaskId task : tasks) {
    if (!engine_.cancel(task)) continue;
    if (const auto waiter = waiters_.extract(task)) finish(waiter.mapped(), {});
  }
}

void Lifecycle::forget_ended_tasks() {
  std::erase_if(waiters_, [&](const auto& task) {
    if (engine_.is_suspended(task.first)) return false;
    finish(task.second, {});
    return true;
  });
}

void Lifecycle::follow_reload(const RestoreReport& report) {
  for (const TaskId task : report.dropped_tasks) {
    if (const auto found = waiters_.find(task); found != waiters_.end()) dropped_.insert(*found);
  }
  forget_ended_tasks();
  for (const TaskId task : report.returned_tasks) {
    if (auto waiter = dropped_.extract(task)) take_up(task, std::move(waiter.mapped()));
  }
}

void Lifecycle::update_blockers() {
  for (Entry* entry : table_.in_order()) {
    if (!entry->module || entry->stage == EntryStage::Run || entry->is_stopped || entry->is_away)
      continue;
    const bool was_blocked = !entry->blockers.empty();
    entry->blockers = explain_dependencies(*entry, true);
    if (!was_blocked) report_(entry->blockers);
  }
}

EntryState Lifecycle::state_of(const Entry& entry) const {
  if (!entry.errors.empty()) return EntryState::Failed;
  if (!entry.blockers.empty()) return EntryState::Blocked;
  if (entry.is_stopped) return EntryState::Stopped;
  if (!entry.is_enabled) return EntryState::Disabled;
  if (!is_started_ || entry.manifest.is_executor) return EntryState::Loaded;
  if (entry.stage != EntryStage::Run) return EntryState::Starting;
  return is_paused_ ? EntryState::Paused : EntryState::Running;
}

std::string_view Lifecycle::active_phase(const Actor& actor) const {
  if (actor.is_receiving) return kOnMessage;
  const auto resumed = waiters_.find(task_being_resumed(engine_));
  if (resumed != waiters_.end() && resumed->second.actor.get() == &actor) {
    if (resumed->second.kind == Waiter::Kind::Message) return kOnMessage;
    if (resumed->second.kind == Waiter::Kind::Phase) return name_of(resumed->second.phase);
  }
  const Entry& entry = *actor.entry;
  if (!entry.under_way.is_empty() && entry.phase) return name_of(*entry.phase);
  return actor.is_reading ? kOnMessage : "";
}

void Lifecycle::adopt(bool is_paused, std::map<TaskId, Waiter> waiters) {
  is_started_ = true;
  is_paused_ = is_paused;
  waiters_.clear();
  dropped_.clear();
  for (auto& [task, waiter] : waiters) take_up(task, std::move(waiter));
}

}  // namespace ccs::framework
