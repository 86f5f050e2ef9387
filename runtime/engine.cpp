// The members of Engine that need all the layers of the runtime.
#include "ccscript/engine.h"

#include "runtime/binding/faults.h"
#include "runtime/binding/import_checks.h"
#include "runtime/engine/engine_state.h"
#include "runtime/saves/relinking.h"
#include "support/diagnostics.h"
#include "vm/jit/jit.h"
#include "vm/machine/script_error.h"

namespace ccs {
namespace {

Result<std::vector<ModuleId>> link_into(EngineState& state, std::vector<Script> scripts,
                                        const std::optional<ModuleList>& scope) {
  Diagnostics errors;
  for (const Script& script : scripts) check_imports(state.context, script, errors);
  if (!errors.empty()) return errors;
  Program& program = state.env.program;
  const Result<std::size_t> first = program.link(std::move(scripts), scope);
  if (!first) return first.diagnostics();
  std::vector<ModuleId> modules;
  std::vector<const Module*> linked;
  for (std::size_t index = *first; index < program.modules().size(); ++index) {
    modules.push_back(static_cast<ModuleId>(index));
    linked.push_back(program.modules()[index].get());
  }
  state.context.modules.announce(modules);
  try {
    return {std::move(modules), saves::convert_objects_for(state, linked)};
  } catch (const Error& error) {
    state.context.modules.unlink(linked);
    return error.diagnostics();
  }
}

}  // namespace

Engine::Engine(EngineOptions options)
    : Binder(nullptr), state_(std::make_unique<EngineState>(std::move(options))) {
  context_ = &state_->context;
}
Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

void Engine::bind_name(std::string_view name, const Object& fixed_entity) {
  bind_entity_name(state_->context, name, fixed_entity);
}

std::string Engine::script_header() const { return state_->context.declarations().script_header(); }

Result<std::vector<ModuleId>> Engine::link(std::vector<Script> scripts) {
  return link_into(*state_, std::move(scripts), std::nullopt);
}

Result<std::vector<ModuleId>> Engine::link(std::vector<Script> scripts, const Scope& scope) {
  ModuleList visible;
  const Result<void> found = as_result([&] {
    for (const ModuleId module : scope.modules) {
      visible.push_back(state_->context.modules.at(number_of(module)).index);
    }
  });
  return found ? link_into(*state_, std::move(scripts), visible) : found.diagnostics();
}

Result<void> Engine::unlink(const std::vector<ModuleId>& modules) {
  return as_result([&] {
    std::vector<const Module*> found;
    found.reserve(modules.size());
    for (const ModuleId module : modules)
      found.push_back(&state_->context.modules.at(number_of(module)));
    Result<void>(saves::unlink_and_keep_types(*state_, found)).check();
  });
}

bool Engine::has_function(ModuleId module, std::string_view name) const {
  const auto modules = state_->env.program.modules();
  const std::size_t index = number_of(module);
  return index < modules.size() && modules[index] != nullptr &&
         modules[index]->functions.contains(name);
}

std::vector<StackFrame> Engine::call_stack() const {
  return call_stack_of(state_->machine.running_frames());
}

std::optional<ModuleId> Engine::calling_module() const {
  const std::vector<CodePlace> frames = state_->machine.running_frames();
  if (frames.empty()) return std::nullopt;
  return ModuleId{frames[0].function->module->index};
}

void Engine::set_time_limit(std::chrono::nanoseconds limit) { state_->env.time_limit = limit; }

std::chrono::nanoseconds Engine::time_limit() const { return state_->env.time_limit; }

void Engine::interrupt() { state_->env.interrupts.request(Interrupt::Host); }

void Engine::precompile(ModuleId module) {
  state_->machine.translate(state_->context.modules.at(number_of(module)));
}

bool Engine::collect_step() {
  constexpr Work kStep = Work{32} * 1024;
  return state_->env.heap.collect_ahead(kStep);
}

std::vector<HeapUsage> Engine::heap_usage() { return state_->heap_usage(); }

std::size_t Engine::count_live_objects() {
  std::size_t count = 0;
  for (const HeapUsage& usage : heap_usage()) count += usage.objects;
  return count;
}

std::string Engine::link_map() const { return ccs::link_map(state_->env.program); }

Result<std::string> Engine::list_native_code(ModuleId module) const {
  if (const Result<void> jit = check_jit(); !jit) return jit.diagnostics();
  return as_result([&] {
    return jit::list_native_code(state_->context.modules.at(number_of(module)), state_->env);
  });
}

std::string Engine::list_translations(ModuleId module) const {
  return interpreter::list_translations(state_->context.modules.at(number_of(module)), state_->env);
}

}  // namespace ccs
