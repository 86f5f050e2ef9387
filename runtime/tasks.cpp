// What the host does with suspended scripts.
#include <fmt/core.h>

#include "runtime/as_result.h"
#include "runtime/host.h"
#include "runtime/host_error.h"

namespace ccs {
namespace {

[[noreturn, gnu::noinline]] void throw_not_suspended(TaskId id, bool exists) {
  throw_error(HostError::NoSuchTask,
              fmt::format("task {} is {}", number_of(id),
                          exists ? "running" : "not suspended: it has ended, or never began"));
}

Task& suspended_task(detail::Host& host, TaskId id) {
  Task* task = host.machine.tasks().find(id);
  if (task == nullptr || !task->is_suspended) throw_not_suspended(id, task != nullptr);
  return *task;
}

[[noreturn, gnu::noinline]] void throw_wrong_result(detail::Host& host, const Task& task,
                                                    ValueKind given) {
  throw_error(HostError::WrongType,
              fmt::format("'{}' returns {}, but its task is resumed with {}",
                          host.machine.inspect(task).waits_in, detail::describe(task.awaited),
                          detail::describe(given)));
}

}  // namespace

TaskId detail::suspend(Host& host, const ScriptType& result) {
  return with_faults_as_errors([&] { return host.machine.suspend(kind_of(result)); });
}

detail::RawProgress detail::resume(Host& host, TaskId task, Word result, const ScriptType& type) {
  Task& suspended = suspended_task(host, task);
  const ValueKind given = kind_of(type);
  if (suspended.awaited == ValueKind::None) {
    result = 0;
  } else if (given != suspended.awaited && given != ValueKind::None) {
    throw_wrong_result(host, suspended, given);
  }
  return host.machine.resume(suspended, result);
}

Result<void> Engine::cancel(TaskId task) {
  return as_result([&] {
    host_->machine.tasks().remove(suspended_task(*host_, task));
    host_->dispose_of_the_unreferenced();
  });
}

bool Engine::is_suspended(TaskId task) const {
  const Task* found = host_->machine.tasks().find(task);
  return found != nullptr && found->is_suspended;
}

std::vector<TaskInfo> Engine::tasks() const {
  Machine& machine = host_->machine;
  std::vector<TaskInfo> infos;
  for (const TaskId id : machine.tasks().ids()) {
    infos.push_back(machine.inspect(*machine.tasks().find(id)));
  }
  return infos;
}

}  // namespace ccs
