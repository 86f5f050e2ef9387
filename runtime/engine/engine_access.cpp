#include "runtime/engine/engine_access.h"

#include <algorithm>

#include "runtime/binding/faults.h"
#include "runtime/engine/engine_state.h"
#include "runtime/library/format.h"

namespace ccs {

detail::Host& host_of(Engine& engine) { return detail::Host::of(engine); }

Pointee pointee_of(Engine& engine, Word word) {
  const Environment& env = host_of(engine).env;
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
  return !delegate || delegate.anchor()->host->delegates.is_stale(delegate.anchor()->object);
}

void cancel_tasks_in(Engine& engine, std::span<const ModuleId> modules) {
  Machine& machine = host_of(engine).machine;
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

void undeclare_attribute(Engine& engine, detail::TypeKey type, std::string_view name) {
  std::erase_if(host_of(engine).declarations.type(type).attributes,
                [&](const AttributeDeclaration& attribute) { return attribute.name == name; });
}

Charge charge_for(Engine& engine, std::size_t bytes) {
  Charge charge(host_of(engine).env.heap);
  with_faults_as_errors([&] { charge.set(bytes); });
  return charge;
}

}  // namespace ccs
