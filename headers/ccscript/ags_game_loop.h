// Calls the entry points of scripts as AGS would, and lets frames pass.
//
// Blocking calls (game_start, main, repeatedly_execute) stand in a queue, and each begins only once
// the one before it has finished. The calls that run in every frame cannot wait.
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

namespace ccs::tools {

class GameLoop {
 public:
  // Binds Wait, so it must be made before the modules are linked.
  explicit GameLoop(Engine& engine) : engine_(engine), scheduler_(engine) {}

  // Only once.
  Result<std::vector<ModuleId>> link(std::vector<Script> scripts);
  // In its place. The last script is a test, whose exports come before those of the others.
  Result<std::vector<ModuleId>> link_for_test(std::vector<Script> scripts);
  const std::vector<std::string>& module_names() const { return names_; }

  // Queues game_start of each module, and then the first main. Says whether there is any.
  bool queue_start();
  bool has_frame_functions() const;
  // The action comes first in each frame of run(frames).
  void begin_frames_with(std::function<void()> action) { begin_frame_ = std::move(action); }

  // With a number, runs just so many frames. Without, runs until the queue is empty, and frames
  // pass without any call. A script error is thrown as an Error. So is the end of the time limit,
  // which the engine applies only to each stretch between two waits.
  void run(std::optional<std::uint32_t> frames, std::chrono::nanoseconds time_limit);

  // Calls game_start of each module, and then this function of the last. Frames pass only while one
  // of them waits. It throws as run() does.
  void run_test(std::string_view function, std::chrono::nanoseconds time_limit);

  // The queue and who waits for how long, to store with a save.
  std::string serialise() const;
  // Whether the text is from serialise().
  static bool has_written(std::string_view text);
  // In place of queue_start(), once the engine has been restored. What was waiting goes on, and
  // then main is called, unless that was it.
  void unserialise(std::string_view text,
                   const std::map<std::string, std::string>& renamed_modules);
  // For a save of another host, whose tasks nothing here would resume. Says whether it had any.
  bool cancel_other_tasks();

  // Once main has returned.
  std::optional<std::int32_t> result_of_main() const { return result_of_main_; }

 private:
  struct Call {
    ModuleId module;
    std::string_view function;
  };

  std::vector<Call> calls_of(std::string_view function) const;
  void queue_main();
  void run_frames(std::uint32_t count);
  // Says whether any task was due.
  bool advance(std::uint32_t frames);
  void check_time() const;
  void work_off_queue();
  void note(const Progress<std::int32_t>& progress);

  Engine& engine_;
  Scheduler scheduler_;
  std::function<void()> begin_frame_;
  std::vector<ModuleId> modules_;
  std::vector<std::string> names_;
  std::chrono::steady_clock::time_point began_;
  std::chrono::nanoseconds time_limit_{};
  std::deque<Call> queue_;
  TaskId waiting_ = TaskId::None;  // The task of the first call in the queue, once it has begun.
  std::optional<std::int32_t> result_of_main_;
};

}  // namespace ccs::tools
