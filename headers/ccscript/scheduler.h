// Lets tasks wait for frames. A host with a scheme of its own can use Engine::resume instead.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "ccscript/diagnostic.h"
#include "ccscript/tasks.h"

namespace ccs {

class Engine;

class Scheduler {
 public:
  using Listener = std::function<void(TaskId, const Result<Progress<std::int32_t>>&)>;

  // Binds `void Wait(int frames)`, which returns at once for 0. The engine must not be moved or
  // destroyed while the Scheduler is in use. If it has several Schedulers, Wait counts the frames
  // of the newest. Destroying the last one unbinds Wait, unless a linked module imports it.
  explicit Scheduler(Engine& engine);

  // Schedules a suspended task to resume after `frames` frames. Use it in blocking functions other
  // than Wait, and for a task that was preempted when it was started. It replaces the task's
  // earlier schedule, and is dropped if the host resumes or cancels the task first.
  void resume_after(TaskId task, std::uint32_t frames);

  // Advances by `frames`, and resumes each due task once, in the order in which they fell due. The
  // listener gets each task's progress, with its result if that is an integer. A preempted task is
  // due again in the next frame. If the engine has a time limit, advance() returns once it has run
  // for ten times that limit, and leaves the remaining tasks for the next frame.
  void advance(const Listener& listener, std::uint32_t frames = 1);

  // Returns which tasks wait for how many frames, as text. A save includes this automatically.
  std::string serialise() const;
  // Replaces the schedules of the tasks that the text names. Fails, and changes nothing, if the
  // text is not from serialise().
  Result<void> unserialise(std::string_view text);

 private:
  struct Registration;

  Engine* engine_;
  std::shared_ptr<Registration> registration_;
};

}  // namespace ccs
