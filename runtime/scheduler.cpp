#include "ccscript/scheduler.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>
#include <vector>

#include "ccscript/engine.h"
#include "runtime/host_error.h"
#include "support/ids.h"

namespace ccs {
namespace {

// Takes a number and the character that must follow it.
template <typename Number>
std::optional<Number> take_number(std::string_view& text, char separator) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  if (error != std::errc() || !text.starts_with(separator)) return std::nullopt;
  text.remove_prefix(1);
  return number;
}

}  // namespace

struct Scheduler::Plans {
  struct Plan {
    std::uint64_t due;
    std::uint64_t order;
    TaskId task;

    auto operator<=>(const Plan&) const = default;
  };

  void add(TaskId task, std::uint32_t frames) {
    heap.push_back({frame + std::max(frames, 1U), made++, task});
    std::ranges::push_heap(heap, std::greater());
  }

  std::optional<TaskId> take_one_that_is_due() {
    if (heap.empty() || heap.front().due > frame) return std::nullopt;
    const TaskId task = heap.front().task;
    std::ranges::pop_heap(heap, std::greater());
    heap.pop_back();
    return task;
  }

  std::vector<Plan> heap;
  std::uint64_t frame = 0;
  std::uint64_t made = 0;
};

Scheduler::Scheduler(Engine& engine) : engine_(&engine), plans_(std::make_shared<Plans>()) {
  engine.bind("Wait(frames)", [plans = plans_](Caller& caller, std::int32_t frames) {
    if (frames < 0) {
      throw Error({{Severity::Error, std::string(id_of(FaultKind::InvalidArgument)),
                    fmt::format("Wait({}) would never end", frames)}});
    }
    if (frames > 0) plans->add(caller.suspend(), static_cast<std::uint32_t>(frames));
  });
}

void Scheduler::resume_after(TaskId task, std::uint32_t frames) { plans_->add(task, frames); }

void Scheduler::forget(TaskId task) {
  std::erase_if(plans_->heap, [&](const Plans::Plan& plan) { return plan.task == task; });
  std::ranges::make_heap(plans_->heap, std::greater());
}

void Scheduler::advance(const Listener& listener, std::uint32_t frames) {
  plans_->frame += frames;
  while (const std::optional<TaskId> task = plans_->take_one_that_is_due()) {
    if (!engine_->is_suspended(*task)) continue;
    const Result<Progress<std::int32_t>> progress = engine_->resume(*task);
    if (progress && progress->is_preempted) plans_->add(*task, 1);
    listener(*task, progress);
  }
}

std::string Scheduler::serialise() const {
  std::vector<Plans::Plan> plans = plans_->heap;
  std::ranges::sort(plans);
  std::string text;
  for (const auto& [due, order, task] : plans) {
    if (!engine_->is_suspended(task)) continue;
    text += fmt::format("{}:{};", number_of(task), due - std::min(due, plans_->frame));
  }
  return text;
}

Result<void> Scheduler::unserialise(std::string_view text) {
  Plans plans;
  while (!text.empty()) {
    const auto task = take_number<std::uint64_t>(text, ':');
    const auto frames = take_number<std::uint32_t>(text, ';');
    if (!task || !frames) {
      return Diagnostics{
          host_error(HostError::InvalidSchedule, "the text is not the state of a scheduler")};
    }
    plans.add(TaskId{*task}, *frames);
  }
  *plans_ = std::move(plans);
  return {};
}

}  // namespace ccs
