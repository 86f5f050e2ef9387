// Calls the functions of scripts in AGS's order, frame by frame, as `ccs run` does. The static
// library is ccscript::ags_frame.
//
// game_start, main and repeatedly_execute may wait. They form a queue, in which each call begins
// only when the one before it has finished. repeatedly_execute_always and
// late_repeatedly_execute_always run in every frame, even while such a call waits, and cannot wait
// themselves.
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

  // Binds Wait, as a Scheduler does, so make it before compiling with Engine::script_header. The
  // engine must outlive it, and must not be moved.
  explicit AgsGameLoop(Engine& engine) : engine_(engine), scheduler_(engine) {}

  // Links the scripts as Engine::link does. Their functions are called in this order. Use one of
  // these two, once.
  Result<std::vector<ModuleId>> link(std::vector<Script> scripts);
  // The same, but where several scripts export a name, the last script's export wins.
  Result<std::vector<ModuleId>> link_with_overrides(std::vector<Script> scripts);
  const std::vector<std::string>& module_names() const { return names_; }

  // Queues game_start of each module, and then the first main. False if there is none of these.
  bool queue_start();
  // Whether any module has a function that is called in frames.
  bool has_frame_functions() const;
  // The action is called first in each frame. An Error that it throws ends the run.
  void begin_frames_with(std::function<void()> action) { begin_frame_ = std::move(action); }

  // Begins the queued calls, and then runs that many frames. Without a number, it runs until the
  // queue is empty, and skips the frames in between. A time limit other than 0 is for the whole
  // run, in place of the engine's. The run stops at the first error; a later one goes on from
  // there.
  Result<void> run(std::optional<std::uint32_t> frames, Duration time_limit = {});
  // Calls game_start of each module, and then this function of the last. Frames pass only while one
  // of those calls waits. It fails as run() does.
  Result<void> run_function(std::string_view function, Duration time_limit = {});

  // What main has returned, once it has.
  std::optional<std::int32_t> result_of_main() const { return result_of_main_; }

  // The queue, to store as the host's bytes of a save.
  std::string serialise() const;
  // Whether the bytes start with what serialise() gives.
  static bool has_written(std::string_view bytes);
  // Use this in place of queue_start() once the engine has been restored. The call that was waiting
  // goes on, and main follows unless that was it. If the bytes are not from serialise(), only main
  // is queued. `renamed_modules` maps old names to new ones.
  void unserialise(std::string_view bytes,
                   const std::map<std::string, std::string>& renamed_modules = {});
  // Cancels every suspended task but the queue's, as for a save of another host. False if there is
  // none.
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
  // Says whether any task was due.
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
};

}  // namespace ccs
