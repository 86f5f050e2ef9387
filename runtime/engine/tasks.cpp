// What the host does with suspended scripts.
#include "runtime/engine/tasks.h"

#include <fmt/core.h>

#include <optional>
#include <string>

#include "ccscript/delegate.h"
#include "runtime/binding/faults.h"
#include "runtime/engine/engine_state.h"
#include "support/diagnostics.h"

namespace ccs {
namespace {

[[noreturn, gnu::noinline]] void throw_not_suspended(TaskId id, bool exists) {
  throw_error(Problem::NoSuchTask,
              fmt::format("task {} is {}", number_of(id),
                          exists ? "running" : "not suspended: it has ended, or never began"));
}

Task& suspended_task(detail::Host& host, TaskId id) {
  Task* task = host.machine.tasks().find(id);
  if (task == nullptr || !task->is_suspended) throw_not_suspended(id, task != nullptr);
  return *task;
}

using detail::ScriptType;
using Kind = ScriptType::Kind;

Task::ExactType exact_form_of(ScriptType type) {
  return {static_cast<int>(type.kind), type.key, type.dimensions};
}

// What the function that the task waits in returns. A save keeps only the ValueKind of that, so the
// rest comes from the binding. A call through a delegate does not show which binding that is.
ScriptType awaited_by(detail::Host& host, const Task& task) {
  if (task.awaited == ValueKind::None) return {Kind::Void};
  if (const auto& exact = task.awaited_type)
    return {static_cast<Kind>(exact->kind), exact->key, exact->dimensions};
  const detail::NativeDetails* bound = host.bound_function(host.machine.inspect(task).waits_in);
  if (bound != nullptr && kind_of(bound->signature.result) == task.awaited)
    return bound->signature.result;
  if (task.awaited == ValueKind::Handle) return {Kind::Anything};
  return {task.awaited == ValueKind::Float ? Kind::Float : Kind::Int};
}

[[noreturn]] void throw_wrong_value(detail::Host& host, const Task& task, ScriptType awaited,
                                    const std::string& given) {
  const std::string waits_in = host.machine.inspect(task).waits_in;
  throw_error(Problem::WrongType,
              waits_in.empty()
                  ? "the task was preempted and waits for no value, but is resumed with " + given
                  : fmt::format("'{}' returns {}, but its task is resumed with {}", waits_in,
                                describe(host.declarations, awaited), given));
}

[[gnu::noinline]] void check_value(detail::Host& host, const Task& task, Word value,
                                   ScriptType given) {
  const ScriptType awaited = awaited_by(host, task);
  if (!are_compatible(host.declarations, awaited, given)) {
    throw_wrong_value(host, task, awaited, describe(host.declarations, given));
  }
  if (!awaited.is_handle()) return check_fits(value, awaited);
  if (value == 0) return;

  // The C++ type of the value may say less than its object does.
  if (awaited.dimensions != 0) {
    detail::elements_of(host, value, {awaited.kind, awaited.key, awaited.dimensions - 1});
  } else if (awaited.kind == Kind::Entity) {
    detail::entity_at(host, value, awaited.key);
  } else if (awaited.kind == Kind::Delegate) {
    detail::delegate_at(host, value);
  } else if (awaited.kind != Kind::Anything && given.kind == Kind::Anything &&
             host.env.heap.header(value).type != TypeId::String) {
    throw_wrong_value(host, task, awaited, "another object");
  }
}

[[gnu::noinline]] void check_result(const detail::Host& host, const Task& task,
                                    const DeclaredType& declared, ScriptType expected) {
  if (declared.suits(host.declarations, expected)) return;
  throw_error(
      Problem::WrongType,
      fmt::format("the result of '{}' is of type {}, but the host expects {}",
                  task.function->name(), declared.name, describe(host.declarations, expected)),
      task.function->module->script.name);
}

// The usual case, which needs no closer look.
bool is_same_type(const std::optional<ScriptType>& known, ScriptType other) {
  return known && known->kind == other.kind && known->key == other.key &&
         known->dimensions == other.dimensions;
}

}  // namespace

TaskId detail::suspend(Host& host, const ScriptType& result) {
  return with_faults_as_errors([&] {
    Task& task = host.machine.suspend(kind_of(result));
    task.awaited_type = exact_form_of(result);
    return task.id;
  });
}

detail::RawProgress detail::resume(Host& host, TaskId task, Word value, const ScriptType& type,
                                   const ScriptType& result) {
  Task& suspended = suspended_task(host, task);
  if (type.kind == Kind::Void) {
    value = 0;
  } else if (suspended.is_preempted || suspended.awaited_type != exact_form_of(type)) {
    check_value(host, suspended, value, type);
  }
  if (result.kind != Kind::Void) {
    const DeclaredType& declared = host.declared_functions.of(*suspended.function).result;
    if (!is_same_type(declared.type, result)) check_result(host, suspended, declared, result);
  }
  return host.machine.resume(suspended, value);
}

Result<Progress<std::int32_t>> resume_any(Engine& engine, TaskId task) {
  detail::Host& host = detail::Host::of(engine);
  const Task* waiting = host.machine.tasks().find(task);
  if (waiting == nullptr || !waiting->is_suspended ||
      host.declared_functions.of(*waiting->function).result.suits(host.declarations, {Kind::Int})) {
    return engine.resume(task);
  }
  const Result<Progress<void>> progress = engine.resume<void>(task);
  if (!progress) return progress.diagnostics();
  return Progress<std::int32_t>{*progress};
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
