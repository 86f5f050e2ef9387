#include "ccscript/scheduler.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "ccscript/engine.h"
#include "runtime/host.h"
#include "runtime/host_error.h"
#include "runtime/time_allowance.h"
#include "support/ascii.h"
#include "support/ids.h"

namespace ccs {
namespace {

// Takes a number and the character that must follow it.
template <typename Number>
std::optional<Number> take_number(std::string_view& text, char separator) {
  const std::size_t end = text.find(separator);
  if (end == std::string_view::npos) return std::nullopt;
  return ascii::parse_number<Number>(std::exchange(text, text.substr(end + 1)).substr(0, end));
}

}  // namespace

struct Scheduler::Plans {
  struct Plan {
    std::uint64_t due;
    std::uint64_t order;
    TaskId task;

    auto operator<=>(const Plan&) const = default;
  };

  void add(TaskId id, std::uint32_t frames) {
    heap.push_back({frame + std::max(frames, 1U), ++made, id});
    std::ranges::push_heap(heap, std::greater());
    if (Task* task = tasks->find(id)) task->plan = made;
  }

  bool holds(const Plan& plan) const {
    const Task* task = tasks->find(plan.task);
    return task != nullptr && task->is_suspended && (task->plan == 0 || task->plan == plan.order);
  }

  std::optional<TaskId> take_one_that_is_due() {
    while (!heap.empty() && heap.front().due <= frame) {
      const Plan plan = heap.front();
      std::ranges::pop_heap(heap, std::greater());
      heap.pop_back();
      if (holds(plan)) return plan.task;
    }
    return std::nullopt;
  }

  TaskTable* tasks;
  std::vector<Plan> heap{};
  std::uint64_t frame = 0;
  std::uint64_t made = Task::kUnplanned;
};

Scheduler::Scheduler(Engine& engine)
    : engine_(&engine),
      plans_(std::make_shared<Plans>(Plans{&detail::Host::of(engine).machine.tasks()})) {
  engine.bind("Wait(frames)", [plans = plans_](Caller& caller, std::int32_t frames) {
    if (frames < 0) {
      throw Error({{Severity::Error, std::string(id_of(FaultKind::InvalidArgument)),
                    fmt::format("Wait({}) would never end", frames)}});
    }
    if (frames > 0) plans->add(caller.suspend(), static_cast<std::uint32_t>(frames));
  });
}

void Scheduler::resume_after(TaskId task, std::uint32_t frames) { plans_->add(task, frames); }

void Scheduler::advance(const Listener& listener, std::uint32_t frames) {
  plans_->frame += frames;
  const TimeAllowance allowance(*engine_);
  while (const std::optional<TaskId> task = plans_->take_one_that_is_due()) {
    const Result<Progress<std::int32_t>> progress = engine_->resume(*task);
    if (progress && progress->is_preempted) plans_->add(*task, 1);
    listener(*task, progress);
    if (allowance.is_spent()) return;
  }
}

std::string Scheduler::serialise() const {
  std::vector<Plans::Plan> plans = plans_->heap;
  std::ranges::sort(plans);
  std::string text;
  for (const auto& [due, order, task] : plans) {
    if (!plans_->holds({due, order, task})) continue;
    text += fmt::format("{}:{};", number_of(task), due - std::min(due, plans_->frame));
  }
  return text;
}

Result<void> Scheduler::unserialise(std::string_view text) {
  std::vector<std::pair<TaskId, std::uint32_t>> waits;
  while (!text.empty()) {
    const auto task = take_number<std::uint64_t>(text, ':');
    const auto frames = take_number<std::uint32_t>(text, ';');
    if (!task || !frames) {
      return Diagnostics{
          host_error(HostError::InvalidSchedule, "the text is not the state of a scheduler")};
    }
    waits.emplace_back(TaskId{*task}, *frames);
  }
  plans_->heap.clear();
  for (const auto& [task, frames] : waits) plans_->add(task, frames);
  return {};
}

}  // namespace ccs
