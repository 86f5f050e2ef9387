#include "runtime/engine/engine_access.h"

#include <algorithm>

#include "runtime/binding/faults.h"
#include "runtime/engine/engine_state.h"
#include "runtime/library/format.h"

namespace ccs {

Extensions& extensions_of(Engine& engine) { return EngineState::of(engine).extensions; }

bool is_in_call(Engine& engine) { return EngineState::of(engine).context.calls.depth != 0; }
bool is_disposing(Engine& engine) { return EngineState::of(engine).context.calls.refusals != 0; }
bool is_ending(Engine& engine) { return EngineState::of(engine).context.is_ending; }

void listen_to_new_tasks(
    Engine& engine, std::function<void(TaskId, std::optional<ModuleId>, const Object&)> listener) {
  EngineState::of(engine).context.calls.on_task_started = std::move(listener);
}

void halt_tasks_by(Engine& engine, std::function<std::vector<TaskId>()> list_halted) {
  EngineState::of(engine).schedule.list_halted = std::move(list_halted);
}

TaskId task_being_resumed(Engine& engine) { return EngineState::of(engine).schedule.resumed; }

bool is_managed_by(const raw::ControlBlock& block, const raw::EntityManager& manager) {
  return static_cast<const EngineControlBlock&>(block).manager == &manager;
}

Pointee pointee_of(Engine& engine, Word word) {
  const Environment& env = EngineState::of(engine).env;
  if (!may_be_text(env, word & env.memory.mask)) return Pointee::Nothing;
  if (env.heap.is_object(word))
    return env.strings.is_string(word) ? Pointee::Text : Pointee::Object;
  for (const auto& module : env.program.modules()) {
    if (module == nullptr) continue;
    const std::string& literals = module->script.strings;
    const Word offset = word - module->literals_address;
    if (offset < literals.size() && (offset == 0 || literals[offset - 1] == '\0')) {
      return Pointee::Text;
    }
  }
  return may_be_text(env, word) ? Pointee::Memory : Pointee::Nothing;
}

bool is_stale_delegate(const Object& delegate) {
  return !delegate ||
         control_block_of(delegate).context->delegates.is_stale(control_block_of(delegate).object);
}

void cancel_tasks_in(Engine& engine, std::span<const ModuleId> modules) {
  Machine& machine = EngineState::of(engine).machine;
  const auto is_in_one = [&](const CanonicalFrame& frame) {
    return std::ranges::count(modules, ModuleId{frame.function->module->index}) != 0;
  };
  for (const TaskId id : machine.tasks().ids()) {
    const Task* task = machine.tasks().find(id);
    if (task == nullptr || std::ranges::none_of(machine.describe(*task).frames, is_in_one))
      continue;
    static_cast<void>(engine.cancel(id));
  }
}

[[gnu::flatten]] Word manage_lazily(raw::Context& context, void* entity, raw::TypeKey type,
                                    raw::EntityManager& manager) {
  BindingContext& own = BindingContext::of(context);
  return own.pool.add(entity, own.declarations().type(type), manager).object;
}

void undeclare_attribute(Engine& engine, raw::TypeKey type, std::string_view name) {
  std::erase_if(EngineState::of(engine).context.declarations().type(type).attributes,
                [&](const AttributeDeclaration& attribute) { return attribute.name == name; });
}

ExternalMemory reserve_memory(Engine& engine, std::size_t bytes) {
  ExternalMemory memory(EngineState::of(engine).env.heap);
  with_faults_as_errors([&] { memory.set(bytes); });
  return memory;
}

}  // namespace ccs
