#include "ccscript/ags_game_loop.h"

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "ccscript/debugging.h"
#include "support/archive.h"
#include "support/diagnostics.h"
#include "support/ids.h"

namespace ccs {
namespace {

constexpr std::string_view kGameStart = "game_start";
constexpr std::string_view kMain = "main";
constexpr std::string_view kRepeatedly = "repeatedly_execute";
constexpr std::array<std::string_view, 2> kAlways = {"repeatedly_execute_always",
                                                     "late_repeatedly_execute_always"};
constexpr std::array kBlocking = {kGameStart, kMain, kRepeatedly};
constexpr std::string_view kStateMark = "ccs-run-2";
constexpr std::string_view kFirstStateMark = "ccs-run-1";

struct SavedQueue {
  struct Call {
    std::string function;
    std::string module;
  };

  std::uint64_t task = 0;  // Of the first call, if that has begun.
  std::vector<Call> calls{};
  std::string schedule{};  // Only in save format 1. The engine has saved it since.
};

SavedQueue read_first_format(std::string_view bytes) {
  std::istringstream words{std::string(bytes.substr(kFirstStateMark.size()))};
  SavedQueue saved;
  words >> saved.task >> std::quoted(saved.schedule);
  for (SavedQueue::Call call; words >> call.function >> std::quoted(call.module);)
    saved.calls.push_back(call);
  return saved;
}

Result<SavedQueue> read_queue(std::string_view bytes) {
  if (bytes.starts_with(kFirstStateMark)) return read_first_format(bytes);
  return as_result([&] {
    ArchiveReader archive(bytes);
    if (archive.text() != kStateMark) ArchiveReader::refuse();
    return SavedQueue{archive.number(), archive.list([&] {
                        return SavedQueue::Call{archive.text(), archive.text()};
                      })};
  });
}

}  // namespace

Result<std::vector<ModuleId>> AgsGameLoop::link(std::vector<Script> scripts) {
  std::vector<std::string> names;
  for (const Script& script : scripts) names.push_back(script.name);
  Result<std::vector<ModuleId>> linked = engine_.link(std::move(scripts));
  if (!linked) return linked;
  modules_ = *linked;
  names_ = std::move(names);
  return linked;
}

Result<std::vector<ModuleId>> AgsGameLoop::link_with_overrides(std::vector<Script> scripts) {
  if (scripts.empty()) return link({});
  std::rotate(scripts.begin(), scripts.end() - 1, scripts.end());
  Result<std::vector<ModuleId>> linked = link(std::move(scripts));
  if (!linked) return linked;
  std::rotate(modules_.begin(), modules_.begin() + 1, modules_.end());
  std::rotate(names_.begin(), names_.begin() + 1, names_.end());
  return modules_;
}

std::vector<AgsGameLoop::Call> AgsGameLoop::calls_of(std::string_view function) const {
  std::vector<Call> calls;
  for (const ModuleId module : modules_) {
    if (engine_.has_function(module, function)) calls.push_back({module, std::string(function)});
  }
  return calls;
}

bool AgsGameLoop::queue_start() {
  for (const Call& call : calls_of(kGameStart)) queue_.push_back(call);
  queue_main();
  return !queue_.empty();
}

void AgsGameLoop::queue_main() {
  if (const std::vector<Call> mains = calls_of(kMain); !mains.empty()) queue_.push_back(mains[0]);
}

std::string AgsGameLoop::serialise() const {
  ArchiveWriter archive;
  archive.text(kStateMark).number(number_of(waiting_)).number(queue_.size());
  for (const auto& [module, function] : queue_) {
    const auto place = std::ranges::find(modules_, module) - modules_.begin();
    archive.text(function).text(names_[static_cast<std::size_t>(place)]);
  }
  return std::move(archive.bytes);
}

bool AgsGameLoop::has_written(std::string_view bytes) {
  return static_cast<bool>(read_queue(bytes));
}

void AgsGameLoop::unserialise(std::string_view bytes,
                              const std::map<std::string, std::string>& renamed_modules) {
  queue_.clear();
  waiting_ = TaskId::None;
  result_of_main_.reset();
  steps_begun_ = 0;
  const Result<SavedQueue> saved = read_queue(bytes);
  if (!saved || !scheduler_.unserialise(saved->schedule) || modules_.empty()) return queue_main();

  bool has_begun_main = false;
  std::uint64_t next_task = saved->task;
  for (const auto& [name, module] : saved->calls) {
    const std::uint64_t task = std::exchange(next_task, 0);
    if (task == 0 && std::ranges::count(kBlocking, name) == 0) break;
    has_begun_main |= task != 0 && name == kMain;
    if (engine_.is_suspended(TaskId{task})) {
      waiting_ = TaskId{task};
    } else if (task != 0 || name == kMain) {
      continue;
    }
    const auto renamed = renamed_modules.find(module);
    const auto place =
        std::ranges::find(names_, renamed != renamed_modules.end() ? renamed->second : module);
    const bool is_linked = place != names_.end();
    const ModuleId id =
        is_linked ? modules_[static_cast<std::size_t>(place - names_.begin())] : modules_.front();
    if (task != 0 || (is_linked && engine_.has_function(id, name))) queue_.push_back({id, name});
  }
  if (!has_begun_main) queue_main();
}

bool AgsGameLoop::cancel_other_tasks() {
  bool were_any = false;
  for (const TaskInfo& other : engine_.tasks()) {
    if (other.id == waiting_) continue;
    engine_.cancel(other.id).check();
    were_any = true;
  }
  return were_any;
}

bool AgsGameLoop::has_frame_functions() const {
  return !calls_of(kRepeatedly).empty() || !calls_of(kAlways[0]).empty() ||
         !calls_of(kAlways[1]).empty();
}

Result<void> AgsGameLoop::run(std::optional<std::uint32_t> frames, Duration time_limit) {
  return run_timed(time_limit, [&] {
    work_off_queue();
    if (frames) return run_frames(*frames);
    // Only a forged save has a task that waits for nothing.
    while (!queue_.empty() && advance(UINT32_MAX)) continue;
  });
}

Result<void> AgsGameLoop::run_timed(Duration time_limit, const std::function<void()>& action) {
  began_ = std::chrono::steady_clock::now() - time_stopped(engine_);
  time_limit_ = time_limit;
  const Duration engines_own = engine_.time_limit();
  Result<void> result = as_result(action);
  if (time_limit.count() != 0) engine_.set_time_limit(engines_own);
  return result;
}

Result<void> AgsGameLoop::run_function(std::string_view function, Duration time_limit) {
  if (modules_.empty()) throw std::logic_error("the loop has no module to call");
  for (const Call& call : calls_of(kGameStart)) queue_.push_back(call);
  queue_.push_back({modules_.back(), std::string(function)});
  if (!begin_frame_ && !has_frame_functions()) return run(std::nullopt, time_limit);
  return run_timed(time_limit, [&] {
    work_off_queue();
    while (!queue_.empty()) run_frames(1);
  });
}

void AgsGameLoop::run_frames(std::uint32_t count) {
  const std::vector<Call> repeated = calls_of(kRepeatedly);
  std::vector<ScriptFunction<void()>> always;
  for (const std::string_view name : kAlways) {
    for (const Call& call : calls_of(name)) {
      always.push_back(*engine_.find_function<void()>(call.module, name));
    }
  }
  const bool has_work = begin_frame_ || !repeated.empty() || !always.empty();
  for (; count > 0 && (has_work || !queue_.empty()); --count) {
    if (steps_begun_ == 0) {
      steps_begun_ = 1;
      if (begin_frame_) begin_frame_();
    }
    while (steps_begun_ <= always.size()) {
      check_time();
      always[steps_begun_++ - 1]().check();
    }
    steps_begun_ = 0;
    if (queue_.empty()) {
      queue_.assign(repeated.begin(), repeated.end());
      work_off_queue();
    } else {
      advance(1);
    }
  }
}

bool AgsGameLoop::advance(std::uint32_t frames) {
  check_time();
  bool was_any_due = false;
  const auto on_progress = [&](TaskId task, const Result<Progress<std::int32_t>>& progress) {
    was_any_due = true;
    if (task == waiting_) note(progress);  // Any other is a listener of a package's event.
    progress.check();
  };
  scheduler_.advance(on_progress, frames);
  work_off_queue();
  return was_any_due;
}

// The next call gets what is left.
void AgsGameLoop::check_time() const {
  if (time_limit_.count() == 0) return;
  const std::chrono::nanoseconds rest =
      time_limit_ - (std::chrono::steady_clock::now() - time_stopped(engine_) - began_);
  if (rest.count() > 0) return engine_.set_time_limit(rest);
  Diagnostic error = diagnose(Problem::TimeLimit, "the script has run past its time limit");
  if (const std::vector<TaskInfo> tasks = engine_.tasks(); !tasks.empty()) {
    error.stack = tasks.front().stack;
    error.place = {error.stack.front().file, error.stack.front().line};
  }
  throw Error({std::move(error)});
}

void AgsGameLoop::work_off_queue() {
  if (waiting_ != TaskId::None && !engine_.is_suspended(waiting_)) {
    waiting_ = TaskId::None;
    queue_.pop_front();
  }
  while (!queue_.empty() && waiting_ == TaskId::None) {
    check_time();
    const auto [module, function] = queue_.front();
    if (function == kMain) {
      note(engine_.start(module, function));
    } else {
      const Result<Progress<void>> progress = engine_.start<void>(module, function);
      note(progress ? Result(Progress<std::int32_t>{*progress}) : progress.diagnostics());
    }
  }
}

// A call that has failed leaves the queue too, before its error is thrown.
void AgsGameLoop::note(const Result<Progress<std::int32_t>>& progress) {
  waiting_ = progress ? progress->task : TaskId::None;
  if (waiting_ != TaskId::None) return;
  if (progress && queue_.front().function == kMain) result_of_main_ = progress->result;
  queue_.pop_front();
  progress.check();
}

}  // namespace ccs
