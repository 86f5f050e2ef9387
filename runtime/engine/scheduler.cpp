#include "ccscript/scheduler.h"

#include <fmt/core.h>

#include <optional>
#include <utility>
#include <vector>

#include "ccscript/engine.h"
#include "runtime/binding/binding_owner.h"
#include "runtime/engine/engine_access.h"
#include "runtime/engine/engine_state.h"
#include "runtime/engine/time_allowance.h"
#include "support/archive.h"
#include "support/ascii.h"
#include "support/ids.h"

namespace ccs {
namespace {

using Waits = std::vector<Schedule::Wait>;

constexpr std::string_view kScheduleMark = "schedule";

// With save format 1, hosts stored the waits as "TASK:FRAMES;" each.
Waits read_first_format(std::string_view text) {
  const auto take = [&]<typename Number>(Number /*type*/, char separator) {
    const std::size_t end = text.find(separator);
    const auto number = ascii::parse_number<Number>(text.substr(0, end));
    if (end == std::string_view::npos || !number) ArchiveReader::refuse();
    text.remove_prefix(end + 1);
    return *number;
  };
  Waits waits;
  while (!text.empty())
    waits.push_back({TaskId{take(std::uint64_t(), ':')}, take(std::uint32_t(), ';')});
  return waits;
}

Waits read_waits(std::string_view text) {
  if (!text.starts_with(ArchiveWriter().text(kScheduleMark).bytes)) return read_first_format(text);
  ArchiveReader archive(text);
  archive.text();
  Waits waits = archive.list([&] {
    return Schedule::Wait{TaskId{archive.number()}, archive.word()};
  });
  if (!archive.is_at_end()) ArchiveReader::refuse();
  return waits;
}

// The binding of Wait, which all of an engine's Schedulers share.
struct WaitBinding : BindingOwner {
  using BindingOwner::BindingOwner;
};

void bind_wait(EngineState& state) {
  auto owner = std::make_shared<WaitBinding>(state.context);
  const BindingOwner::Recording recording(state.context, owner.get());
  raw::NativeFunction wait = detail::make_native(
      state.context, [&schedule = state.schedule](Caller& caller, std::int32_t frames) {
        if (frames < 0) {
          throw_error(Problem::InvalidArgument, fmt::format("Wait({}) would never end", frames));
        }
        if (frames > 0) schedule.add(caller.suspend(), static_cast<std::uint32_t>(frames));
      });
  wait.is_default = true;
  state.context.bind_function(nullptr, "Wait(frames)", std::move(wait));
  state.extensions.add(std::move(owner), Extensions::End::AfterObjects);
}

}  // namespace

struct Scheduler::Registration {
  explicit Registration(EngineState& its_state)
      : lifetime(its_state.context.modules.lifetime_of(nullptr)),
        state(its_state),
        driver(state.schedule.add_driver()) {}
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;

  ~Registration() {
    if (lifetime->context == nullptr || state.context.is_ending ||
        !state.schedule.remove_driver(driver))
      return;
    if (!state.extensions.find<WaitBinding>()->is_imported())
      state.extensions.remove<WaitBinding>();
  }

  std::shared_ptr<const raw::Lifetime> lifetime;  // The engine may end first.
  EngineState& state;
  Schedule::Driver driver;
};

Scheduler::Scheduler(Engine& engine) : engine_(&engine) {
  EngineState& state = EngineState::of(engine);
  if (state.extensions.find<WaitBinding>() == nullptr) bind_wait(state);
  registration_ = std::make_shared<Registration>(state);
}

void Scheduler::resume_after(TaskId task, std::uint32_t frames) {
  registration_->state.schedule.add(task, frames, registration_->driver);
}

void Scheduler::advance(const Listener& listener, std::uint32_t frames) {
  Schedule& schedule = registration_->state.schedule;
  schedule.advance(frames, registration_->driver);
  const TimeAllowance allowance(*engine_);
  while (const std::optional<TaskId> task = schedule.take_one_that_is_due()) {
    schedule.resumed = *task;
    const Result<Progress<std::int32_t>> progress = resume_any(*engine_, *task);
    schedule.resumed = TaskId::None;
    if (progress && progress->is_preempted) resume_after(*task, 1);
    listener(*task, progress);
    if (allowance.is_spent()) return;
  }
}

std::string Scheduler::serialise() const {
  const Waits waits = registration_->state.schedule.waits();
  if (waits.empty()) return {};
  ArchiveWriter archive;
  archive.text(kScheduleMark).number(waits.size());
  for (const auto& [task, frames_left] : waits) archive.number(number_of(task)).number(frames_left);
  return std::move(archive.bytes);
}

Result<void> Scheduler::unserialise(std::string_view text) {
  const Result<Waits> waits = as_result([&] { return read_waits(text); });
  if (!waits) return diagnose(Problem::InvalidSchedule, "the text is not the state of a scheduler");
  for (const auto& [task, frames] : *waits) resume_after(task, frames);
  return {};
}

}  // namespace ccs
