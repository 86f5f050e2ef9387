// What the host does with suspended scripts.

#include <fmt/core.h>

#include <string>

#include "ccscript/delegate.h"
#include "runtime/binding/faults.h"
#include "runtime/engine/engine_access.h"
#include "runtime/engine/engine_state.h"
#include "support/diagnostics.h"

namespace ccs {
namespace {

[[noreturn, gnu::noinline]] void throw_not_suspended(TaskId id, bool exists) {
  throw_error(Problem::NoSuchTask,
              fmt::format("task {} is {}", number_of(id),
                          exists ? "running" : "not suspended: it has ended, or never began"));
}

[[gnu::always_inline]] inline Task& suspended_task(BindingContext& context, TaskId id) {
  Task* task = context.machine.tasks().find(id);
  if (task == nullptr || !task->is_suspended) throw_not_suspended(id, task != nullptr);
  return *task;
}

using raw::ScriptType;
using Kind = ScriptType::Kind;

// What the function that the task waits in returns. A save keeps only the ValueKind of that, so the
// rest comes from the binding. A call through a delegate does not show which binding that is.
ScriptType awaited_by(BindingContext& context, const Task& task) {
  if (task.awaited == ValueKind::None) return {Kind::Void};
  if (task.awaited_type) return *task.awaited_type;
  const NativeDetails* bound =
      context.bindings.find_function(context.machine.inspect(task).waits_in);
  if (bound != nullptr && kind_of(bound->signature.result) == task.awaited)
    return bound->signature.result;
  if (task.awaited == ValueKind::Handle) return {Kind::Anything};
  return {task.awaited == ValueKind::Float ? Kind::Float : Kind::Int};
}

[[noreturn]] void throw_wrong_value(BindingContext& context, const Task& task, ScriptType awaited,
                                    const std::string& given) {
  const std::string waits_in = context.machine.inspect(task).waits_in;
  throw_error(Problem::WrongType,
              waits_in.empty()
                  ? "the task was preempted and waits for no value, but is resumed with " + given
                  : fmt::format("'{}' returns {}, but its task is resumed with {}", waits_in,
                                describe(context.declarations(), awaited), given));
}

[[gnu::noinline]] void check_value(BindingContext& context, const Task& task, Word value,
                                   ScriptType given) {
  const ScriptType awaited = awaited_by(context, task);
  if (!are_compatible(context.declarations(), awaited, given)) {
    throw_wrong_value(context, task, awaited, describe(context.declarations(), given));
  }
  if (!awaited.is_handle()) return check_fits(value, awaited);
  if (value == 0) return;

  // The C++ type of the value may say less than its object does.
  if (awaited.dimensions != 0) {
    context.elements_of(value, {awaited.kind, awaited.key, awaited.dimensions - 1});
  } else if (awaited.kind == Kind::Entity) {
    context.entity_at(value, awaited.key);
  } else if (awaited.kind == Kind::Delegate) {
    detail::delegate_at(context, value);
  } else if (awaited.kind != Kind::Anything && given.kind == Kind::Anything &&
             context.env.heap.header(value).type != TypeId::String) {
    throw_wrong_value(context, task, awaited, "another object");
  }
}

[[gnu::noinline]] void check_result(const BindingContext& context, const Task& task,
                                    const DeclaredType& declared, ScriptType expected) {
  if (declared.suits(context.declarations(), expected)) return;
  throw_error(
      Problem::WrongType,
      fmt::format("the result of '{}' is of type {}, but the host expects {}",
                  task.function->name(), declared.name, describe(context.declarations(), expected)),
      task.function->module->script.name);
}

}  // namespace

detail::RawProgress detail::resume(Context& engine, TaskId task, Word value, const ScriptType& type,
                                   const ScriptType& result) {
  BindingContext& context = BindingContext::of(engine);
  Task& suspended = suspended_task(context, task);
  if (type.kind == Kind::Void) {
    value = 0;
  } else if (suspended.is_preempted || suspended.awaited_type != type) {
    check_value(context, suspended, value, type);
  }
  if (result.kind != Kind::Void) {
    const DeclaredType& declared = context.modules.declaration_of(*suspended.function).result;
    // The default of Engine::resume, which suits most.
    const bool is_usual =
        result == ScriptType{Kind::Int} && declared.type && declared.type->kind == Kind::Void;
    if (!is_usual && declared.type != result) check_result(context, suspended, declared, result);
  }
  return context.machine.resume(suspended, value);
}

Result<Progress<std::int32_t>> resume_any(Engine& engine, TaskId task) {
  BindingContext& context = BindingContext::of(engine.context());
  try {
    const detail::CallScope scope(context);
    Task& suspended = suspended_task(context, task);
    const Function& function = *suspended.function;
    detail::RawProgress progress = context.machine.resume(suspended, 0);
    if (progress.task == TaskId::None && !context.modules.declaration_of(function).result.suits(
                                             context.declarations(), {Kind::Int})) {
      progress.result = 0;
    }
    return detail::progress_as<std::int32_t>(context, progress);
  } catch (const Error& error) {
    return error.diagnostics();
  }
}

Result<void> Engine::cancel(TaskId task) {
  return as_result([&] {
    state_->machine.tasks().remove(suspended_task(state_->context, task));
    state_->context.dispose_of_the_unreferenced();
  });
}

bool Engine::is_suspended(TaskId task) const {
  const Task* found = state_->machine.tasks().find(task);
  return found != nullptr && found->is_suspended;
}

std::vector<TaskInfo> Engine::tasks() const {
  Machine& machine = state_->machine;
  std::vector<TaskInfo> infos;
  for (const TaskId id : machine.tasks().ids()) {
    infos.push_back(machine.inspect(*machine.tasks().find(id)));
  }
  return infos;
}

}  // namespace ccs
