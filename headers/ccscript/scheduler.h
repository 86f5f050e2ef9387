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
  // destroyed while this is in use. If it has several Schedulers, Wait counts the frames of the
  // newest. Wait is unbound with the last of them, unless a linked module imports it.
  explicit Scheduler(Engine& engine);

  // For other functions that take some frames, and for a task that was preempted at its start. This
  // replaces what was planned for the task, and lapses if the host resumes or cancels it meanwhile.
  void resume_after(TaskId task, std::uint32_t frames);

  // Lets frames pass, and resumes each task that is due once, in the order in which they fell due.
  // The listener hears how far each has got, and its result if that is an integer. One that is
  // preempted is due in the next frame. So are those that are left once this has taken ten times
  // the engine's time limit.
  void advance(const Listener& listener, std::uint32_t frames = 1);

  // Which tasks wait for how many frames, as text. A save holds that by itself.
  std::string serialise() const;
  // Replaces the plans of the tasks that the text names. Fails, and changes nothing, if the text is
  // not from serialise().
  Result<void> unserialise(std::string_view text);

 private:
  struct Registration;

  Engine* engine_;
  std::shared_ptr<Registration> registration_;
};

}  // namespace ccs
