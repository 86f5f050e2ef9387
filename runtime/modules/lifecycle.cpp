#include "runtime/modules/lifecycle.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/modules/problems.h"

namespace ccs::modules {
namespace {

// After a reload has mended an entry that failed in one of these, it is called again.
constexpr Phases kFirstPhases = {Phase::OnLoad, Phase::Awake, Phase::OnEnable, Phase::Start};
constexpr Phases kWhileDisabled = {Phase::OnPostProcess, Phase::OnDisable, Phase::OnDestroy};

constexpr int kMostWaitsInTeardown = 1000;

bool is_free(const Entry& entry) {
  return entry.module && entry.is_sound() && !entry.manifest.is_executor && !entry.is_stopped &&
         !entry.is_in_phase;
}

std::optional<Phase> next_phase(const Entry& entry) {
  const std::optional<Phase> next =
      (entry.is_enabled ? entry.due : entry.due & kWhileDisabled).first();
  return next && is_free(entry) ? next : std::nullopt;
}

// An entry that has not been told of a change need not be told of its undoing.
void make_due(Entry& entry, Phase phase, Phase opposite) {
  if (entry.due.has(opposite)) {
    entry.due.remove(opposite);
  } else {
    entry.due.add(phase);
  }
}

bool is_orphan(const Actor& actor) {
  return actor.entry == nullptr || !actor.entry->errors.empty();
}

}  // namespace

void Lifecycle::begin_anew(Entry& entry) const {
  entry.is_enabled = entry.manifest.is_enabled;
  entry.stage = EntryStage::Start;
  entry.phase.reset();
  entry.due = {Phase::OnLoad, Phase::Awake, Phase::Start, Phase::OnPostLoad};
  if (entry.is_enabled) entry.due.add(Phase::OnEnable);
  if (is_paused_) entry.due.add(Phase::OnPause);
}

void Lifecycle::set_enabled(Entry& entry, bool is_enabled) {
  if (std::exchange(entry.is_enabled, is_enabled) == is_enabled) return;
  make_due(entry, is_enabled ? Phase::OnEnable : Phase::OnDisable,
           is_enabled ? Phase::OnDisable : Phase::OnEnable);
}

void Lifecycle::set_paused(bool is_paused) {
  if (std::exchange(is_paused_, is_paused) == is_paused) return;
  for (Entry* entry : roster_.in_order()) {
    make_due(*entry, is_paused ? Phase::OnPause : Phase::OnResume,
             is_paused ? Phase::OnResume : Phase::OnPause);
  }
}

void Lifecycle::reset() {
  for (Entry* entry : roster_.in_order()) {
    if (!entry->due.has(Phase::OnLoad)) entry->due.add(Phase::OnReset);
  }
}

void Lifecycle::catch_up() {
  while (is_started_) {
    Phases wanted;
    for (const Entry* entry : roster_.in_order()) {
      if (const std::optional<Phase> next = next_phase(*entry)) wanted.add(*next);
    }
    const std::optional<Phase> phase = wanted.first();
    if (!phase) return;
    sweep(*phase);
  }
}

void Lifecycle::resume_tasks() {
  scheduler_.advance([this](TaskId task, const Result<Progress<std::int32_t>>& progress) {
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
  for (Entry* entry : roster_.in_order()) {
    if (!entry->is_enabled || entry->due.first() || !is_free(*entry)) continue;
    if (entry->handlers.of(Phase::OnPostProcess)) entry->due.add(Phase::OnPostProcess);
    call(*entry, Phase::Update);
  }
}

void Lifecycle::sweep(Phase phase) {
  const std::span<Entry* const> entries = roster_.in_order();
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Entry& entry = *entries[phase == Phase::OnDisable ? entries.size() - 1 - i : i];
    if (next_phase(entry) == phase) call(entry, phase);
  }
}

void Lifecycle::tear_down(std::span<Entry* const> entries) {
  const auto cancel_tasks = [&] {
    cancel_if([&](const Actor& actor) { return std::ranges::count(entries, actor.entry) != 0; });
  };
  cancel_tasks();
  for (Entry* entry : entries) {
    const bool has_begun = !entry->due.has(Phase::OnLoad);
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
  for (Entry* entry : entries) entry->is_stopped = true;
  cancel_tasks();
}

// No more frames come for it, so its waits end at once.
void Lifecycle::hurry(const Entry& entry) {
  if (!entry.is_in_phase) return;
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
  report_({as_warning(error(kTeardownCutShort,
                            fmt::format("{} of '{}' is cancelled, having waited {} times",
                                        kPhaseNames[static_cast<std::size_t>(*entry.phase)],
                                        entry.manifest.id, kMostWaitsInTeardown),
                            {entry.manifest.entry}))});
}

void Lifecycle::call(Entry& entry, Phase phase) {
  entry.due.remove(phase);
  const Handler<Object>& handler = entry.handlers.of(phase);
  if (!handler && phase != Phase::OnLoad && phase != Phase::Start) return;

  entry.phase = phase;
  entry.is_in_phase = true;
  Actor& actor = *entry.actor;
  const Waiter waiter{Waiter::Kind::Phase, entry.actor};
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
  waiters_.emplace(call->task, waiter);
  if (call->is_preempted) scheduler_.resume_after(call->task, 1);
  if (waiter.actor != nullptr && is_orphan(*waiter.actor)) cancel_orphans();
}

void Lifecycle::finish(const Waiter& waiter, const Diagnostics& errors) {
  Entry* entry = waiter.actor != nullptr ? waiter.actor->entry : nullptr;
  if (waiter.kind == Waiter::Kind::Message) waiter.actor->is_reading = false;
  if (waiter.kind == Waiter::Kind::Phase && entry != nullptr) {
    entry->is_in_phase = false;
    if (errors.empty() && entry->phase == Phase::Start) entry->stage = EntryStage::Run;
    if (!errors.empty() && kFirstPhases.has(*entry->phase)) entry->due.add(*entry->phase);
  }
  if (errors.empty()) return;

  report_(errors);
  // One instance's error must not stop the others.
  if (entry == nullptr || entry->manifest.is_executor) return;
  append(entry->errors, errors);
  cancel_orphans();
  update_blockers();
}

void Lifecycle::cancel_orphans() { cancel_if(is_orphan); }

// A task that is running just now cannot be cancelled, and is seen to when it next waits.
void Lifecycle::cancel_if(const std::function<bool(const Actor&)>& is_cancelled) {
  std::erase_if(waiters_, [&](const auto& task) {
    const auto& [id, waiter] = task;
    if (waiter.actor == nullptr || !is_cancelled(*waiter.actor) || !engine_.cancel(id))
      return false;
    finish(waiter, {});
    return true;
  });
}

void Lifecycle::forget_ended_tasks() {
  std::erase_if(waiters_, [&](const auto& task) {
    if (engine_.is_suspended(task.first)) return false;
    finish(task.second, {});
    return true;
  });
}

void Lifecycle::update_blockers() {
  for (Entry* entry : roster_.in_order()) {
    if (!entry->module || entry->stage == EntryStage::Run || entry->is_stopped) continue;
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

void Lifecycle::adopt(bool is_paused, std::map<TaskId, Waiter> waiters) {
  is_started_ = true;
  is_paused_ = is_paused;
  waiters_ = std::move(waiters);
  for (const auto& [task, waiter] : waiters_) {
    if (waiter.kind == Waiter::Kind::Phase) waiter.actor->entry->is_in_phase = true;
    if (waiter.kind == Waiter::Kind::Message) waiter.actor->is_reading = true;
  }
}

}  // namespace ccs::modules
