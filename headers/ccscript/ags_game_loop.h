// Calls the functions of scripts in AGS's order, frame by frame, as `ccs run` does. The static
// library is ccscript::ags_frame.
//
// game_start, main and repeatedly_execute may block, as in Wait. Their calls form a queue, in which
// each begins only when the one before it has finished. repeatedly_execute_always and
// late_repeatedly_execute_always run in every frame, even while a queued call is blocked, and
// cannot block themselves.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/engine.h"
#include "ccscript/scheduler.h"

namespace ccs {

class AgsGameLoop {
 public:
  using Duration = std::chrono::nanoseconds;

  // Binds Wait, as a Scheduler does, so construct the loop before calling Engine::script_header.
  // The engine must outlive the loop, and must not be moved.
  explicit AgsGameLoop(Engine& engine) : engine_(engine), scheduler_(engine) {}

  // Links the scripts as Engine::link does. The loop calls the modules in the order of `scripts`.
  // Call either link() or link_with_overrides(), and only once.
  Result<std::vector<ModuleId>> link(std::vector<Script> scripts);
  // As link(), but the exports of the last script override those of the others.
  Result<std::vector<ModuleId>> link_with_overrides(std::vector<Script> scripts);
  const std::vector<std::string>& module_names() const { return names_; }
  // Use its resume_after in blocking functions other than Wait.
  Scheduler& scheduler() { return scheduler_; }

  // Queues game_start of each module, and then main of the first module that has one. Returns false
  // if the queue is still empty.
  bool queue_start();
  // Whether any module has repeatedly_execute or one of its two `_always` variants.
  bool has_frame_functions() const;
  // Sets a callback for the start of each frame. If it throws Error, run() fails with that error.
  void begin_frames_with(std::function<void()> action) { begin_frame_ = std::move(action); }

  // Starts the queued calls, and then runs `frames` frames. With std::nullopt it runs until the
  // queue is empty, and skips the frames in between: waits end at once, and no per-frame function
  // is called. A `time_limit` other than 0 covers the whole run, in place of the engine's limit.
  // Returns at the first error; calling run() again continues that frame after the failed call. A
  // blocked call that the host has cancelled or finished leaves the queue.
  Result<void> run(std::optional<std::uint32_t> frames, Duration time_limit = {});
  // Calls game_start of each module, and then `function` of the last module. Frames pass only while
  // one of those calls waits. Fails as run() does, and throws std::logic_error if no module is
  // linked.
  Result<void> run_function(std::string_view function, Duration time_limit = {});

  // The result of main, or nothing if main has not returned.
  std::optional<std::int32_t> result_of_main() const { return result_of_main_; }

  // Returns the state of the queue, to store in a save as HostState::bytes.
  std::string serialise() const;
  // Whether `bytes` starts with the output of serialise().
  static bool has_written(std::string_view bytes);
  // Replaces the queue. Call it after ccs::restore, in place of queue_start(). The call that was
  // blocked continues, and main is queued last unless it is that call. If the bytes are not from
  // serialise(), only main is queued. `renamed_modules` maps old names to new ones.
  void unserialise(std::string_view bytes,
                   const std::map<std::string, std::string>& renamed_modules = {});
  // Cancels every suspended task except the queue's, for example after restoring a save that
  // another program wrote. Returns false if it cancelled none.
  bool cancel_other_tasks();

 private:
  struct Call {
    ModuleId module;
    std::string function;
  };

  std::vector<Call> calls_of(std::string_view function) const;
  void queue_main();
  Result<void> run_timed(Duration time_limit, const std::function<void()>& action);
  void run_frames(std::uint32_t count);
  // Returns whether any task was due.
  bool advance(std::uint32_t frames);
  void check_time() const;
  void work_off_queue();
  void note(const Result<Progress<std::int32_t>>& progress);

  Engine& engine_;
  Scheduler scheduler_;
  std::function<void()> begin_frame_;
  std::vector<ModuleId> modules_;
  std::vector<std::string> names_;
  std::chrono::steady_clock::time_point began_;
  Duration time_limit_{};
  std::deque<Call> queue_;
  TaskId waiting_ = TaskId::None;  // The task of the first call in the queue, once it has begun.
  std::optional<std::int32_t> result_of_main_;
  std::size_t steps_begun_ = 0;  // Of this frame: the host's callback, and then each `_always`.
};

}  // namespace ccs
