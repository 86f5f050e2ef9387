// All that the framework needs of an engine besides its public headers. This includes nothing of
// the VM's.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ccscript/engine.h"
#include "runtime/binding/external_memory.h"
#include "runtime/engine/extensions.h"

namespace ccs {

Extensions& extensions_of(Engine& engine);

bool is_in_call(Engine& engine);
// Also true in a save and in most hooks, where script cannot be called either.
bool is_disposing(Engine& engine);
bool is_ending(Engine& engine);

// The listener hears of each call from the host that has become a task: its module, and a method's
// object. It may be empty.
void listen_to_new_tasks(
    Engine& engine, std::function<void(TaskId, std::optional<ModuleId>, const Object&)> listener);
// `list_halted` gives the tasks for which no frames pass just now, in order of their ids. It may be
// empty.
void halt_tasks_by(Engine& engine, std::function<std::vector<TaskId>()> list_halted);
// As Engine::resume without a value, for a task of any result type. The result is 0 unless the
// task's function returns an integer.
Result<Progress<std::int32_t>> resume_any(Engine& engine, TaskId task);
// The task that a Scheduler is resuming, or None.
TaskId task_being_resumed(Engine& engine);
// Cancels each suspended task that has a call of one of the modules on its stack.
void cancel_tasks_in(Engine& engine, std::span<const ModuleId> modules);

// What a word that script has passed points to, as far as that shows.
enum class Pointee {
  Nothing,
  Text,    // A String, or the start of a literal.
  Object,  // Any other managed object.
  Memory,  // So it is a large number, or the address of an old-style string.
};
Pointee pointee_of(Engine& engine, raw::Word word);

// Whether a call of the delegate would be the error "stale-delegate".
bool is_stale_delegate(const Object& delegate);
// The block must be an Engine's.
bool is_managed_by(const raw::ControlBlock& block, const raw::EntityManager& manager);

// A quicker way than raw::Context::manage to the object of an entity that nobody passes by its
// address, and whose disposal can wait for any later sweep. The object is not rooted.
raw::Word manage_lazily(raw::Context& context, void* entity, raw::TypeKey type,
                        raw::EntityManager& manager);

// Takes an attribute out of the script header. Modules can still import it.
void undeclare_attribute(Engine& engine, raw::TypeKey type, std::string_view name);

// Throws Error at the memory limit.
ExternalMemory reserve_memory(Engine& engine, std::size_t bytes);

}  // namespace ccs
