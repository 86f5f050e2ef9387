// A test is a task. Each of its steps suspends it, until the game wants the next one.
#include "ags/stand_in/play/testing.h"

namespace ccs::stand_in {

Result<void> ScriptPlayer::start(Engine& engine, ModuleId module, std::string_view function) {
  return as_result([&] { task_ = engine.start<void>(module, function)->task; });
}

void ScriptPlayer::abandon(Session& session) {
  static_cast<void>(session.engine().cancel(std::exchange(task_, TaskId::None)));
  session.wanted_step.reset();
}

std::optional<Step> ScriptPlayer::next_step(Session& session) {
  while (!session.wanted_step && !is_done_) {
    session.run_test([&] {
      if (task_ == TaskId::None) {
        is_done_ = !more_(*this);
      } else {
        task_ = session.engine().resume<void>(task_)->task;
      }
    });
  }
  return std::exchange(session.wanted_step, std::nullopt);
}

}  // namespace ccs::stand_in
