#include "tools/game_loop.h"

#include <array>

namespace ccs::tools {
namespace {

constexpr std::string_view kGameStart = "game_start";
constexpr std::string_view kMain = "main";
constexpr std::string_view kRepeatedly = "repeatedly_execute";
constexpr std::array<std::string_view, 2> kAlways = {"repeatedly_execute_always",
                                                     "late_repeatedly_execute_always"};

}  // namespace

std::vector<GameLoop::Call> GameLoop::calls_of(std::string_view function) const {
  std::vector<Call> calls;
  for (const ModuleId module : modules_) {
    if (engine_.has_function(module, function)) calls.push_back({module, function});
  }
  return calls;
}

bool GameLoop::queue_start() {
  for (const Call& call : calls_of(kGameStart)) queue_.push_back(call);
  if (const std::vector<Call> mains = calls_of(kMain); !mains.empty()) queue_.push_back(mains[0]);
  return !queue_.empty();
}

bool GameLoop::has_frame_functions() const {
  return !calls_of(kRepeatedly).empty() || !calls_of(kAlways[0]).empty() ||
         !calls_of(kAlways[1]).empty();
}

void GameLoop::run(std::optional<std::uint32_t> frames, std::chrono::nanoseconds time_limit) {
  began_ = std::chrono::steady_clock::now();
  time_limit_ = time_limit;
  work_off_queue();
  if (frames) return run_frames(*frames);
  while (!queue_.empty()) {
    advance(UINT32_MAX);
  }
}

void GameLoop::run_frames(std::uint32_t count) {
  const std::vector<Call> repeated = calls_of(kRepeatedly);
  std::vector<ScriptFunction<void()>> always;
  for (const std::string_view name : kAlways) {
    for (const Call& call : calls_of(name)) {
      always.push_back(*engine_.find_function<void()>(call.module, name));
    }
  }
  const bool has_work = !repeated.empty() || !always.empty();
  for (; count > 0 && (has_work || !queue_.empty()); --count) {
    for (const ScriptFunction<void()>& function : always) {
      check_time();
      function().check();
    }
    if (queue_.empty()) {
      queue_.assign(repeated.begin(), repeated.end());
      work_off_queue();
    } else {
      advance(1);
    }
  }
}

void GameLoop::advance(std::uint32_t frames) {
  check_time();
  scheduler_.advance(
      [this](TaskId, const Result<Progress<std::int32_t>>& progress) { note(*progress); }, frames);
  work_off_queue();
}

// The next call gets what is left.
void GameLoop::check_time() const {
  if (time_limit_.count() == 0) return;
  const std::chrono::nanoseconds rest = time_limit_ - (std::chrono::steady_clock::now() - began_);
  if (rest.count() > 0) return engine_.set_time_limit(rest);
  Diagnostic error{Severity::Error, "time-limit", "the script has run past its time limit"};
  if (const std::vector<TaskInfo> tasks = engine_.tasks(); !tasks.empty()) {
    error.stack = tasks.front().stack;
    error.place = {error.stack.front().file, error.stack.front().line};
  }
  throw Error({std::move(error)});
}

void GameLoop::work_off_queue() {
  while (!queue_.empty() && waiting_ == TaskId::None) {
    check_time();
    const auto [module, function] = queue_.front();
    note(function == kMain ? *engine_.start(module, function)
                           : Progress<std::int32_t>{*engine_.start<void>(module, function)});
  }
}

void GameLoop::note(const Progress<std::int32_t>& progress) {
  waiting_ = progress.task;
  if (!progress.is_finished()) return;
  if (queue_.front().function == kMain) result_of_main_ = progress.result;
  queue_.pop_front();
}

}  // namespace ccs::tools
