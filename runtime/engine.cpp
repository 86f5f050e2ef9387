#include "ccscript/engine.h"

#include "runtime/binding/faults.h"
#include "runtime/binding/import_checks.h"
#include "runtime/engine/engine_state.h"
#include "runtime/saves/relinking.h"
#include "support/diagnostics.h"
#include "vm/jit/jit.h"

namespace ccs {
namespace {

Result<std::vector<ModuleId>> link_into(detail::Host& host, std::vector<Script> scripts,
                                        const std::optional<ModuleList>& scope) {
  Diagnostics errors;
  for (const Script& script : scripts) detail::check_imports(host, script, errors);
  if (!errors.empty()) return errors;
  Program& program = host.env.program;
  const Result<std::size_t> first = program.link(std::move(scripts), scope);
  if (!first) return first.diagnostics();
  std::vector<ModuleId> modules;
  std::vector<const Module*> linked;
  for (std::size_t index = *first; index < program.modules().size(); ++index) {
    modules.push_back(static_cast<ModuleId>(index));
    linked.push_back(program.modules()[index].get());
  }
  try {
    return {std::move(modules), saves::convert_objects_for(host, linked)};
  } catch (const Error& error) {
    host.unlink(linked);
    return error.diagnostics();
  }
}

}  // namespace

Result<void> check_jit() {
  const char* obstacle = jit::find_obstacle();
  if (obstacle == nullptr) return {};
  return Diagnostics{diagnose(Problem::NoJit, std::string("there is no JIT: ") + obstacle)};
}

Engine::Engine(EngineOptions options) : host_(std::make_unique<detail::Host>(std::move(options))) {}
Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

void Engine::bind_name(std::string_view name, const Object& fixed_entity) {
  detail::bind_entity_name(*host_, name, fixed_entity.anchor().get());
}

std::string Engine::script_header() const { return host_->declarations.script_header(); }

Result<std::vector<ModuleId>> Engine::link(std::vector<Script> scripts) {
  return link_into(*host_, std::move(scripts), std::nullopt);
}

Result<std::vector<ModuleId>> Engine::link(std::vector<Script> scripts, const Scope& scope) {
  ModuleList visible;
  const Result<void> found = as_result([&] {
    for (const ModuleId module : scope.modules) {
      visible.push_back(host_->module(number_of(module)).index);
    }
  });
  return found ? link_into(*host_, std::move(scripts), visible) : found.diagnostics();
}

Result<void> Engine::unlink(const std::vector<ModuleId>& modules) {
  return as_result([&] {
    std::vector<const Module*> found;
    found.reserve(modules.size());
    for (const ModuleId module : modules) found.push_back(&host_->module(number_of(module)));
    Result<void>(saves::unlink_and_keep_types(*host_, found)).check();
  });
}

bool Engine::has_function(ModuleId module, std::string_view name) const {
  const auto modules = host_->env.program.modules();
  const std::size_t index = number_of(module);
  return index < modules.size() && modules[index] != nullptr &&
         modules[index]->functions.contains(name);
}

std::vector<StackFrame> Engine::call_stack() const {
  return Machine::call_stack(host_->machine.running_frames());
}

std::optional<ModuleId> Engine::calling_module() const {
  const std::vector<CodePlace> frames = host_->machine.running_frames();
  if (frames.empty()) return std::nullopt;
  return ModuleId{frames[0].function->module->index};
}

void Engine::set_time_limit(std::chrono::nanoseconds limit) { host_->env.time_limit = limit; }

void Engine::interrupt() { host_->env.interrupts.request(Interrupt::Host); }

std::vector<HeapUsage> Engine::heap_usage() { return host_->heap_usage(); }

std::size_t Engine::count_live_objects() {
  std::size_t count = 0;
  for (const HeapUsage& usage : heap_usage()) count += usage.objects;
  return count;
}

std::string Engine::link_map() const { return ccs::link_map(host_->env.program); }

Result<std::string> Engine::list_native_code(ModuleId module) const {
  if (const Result<void> jit = check_jit(); !jit) return jit.diagnostics();
  return as_result(
      [&] { return jit::list_native_code(host_->module(number_of(module)), host_->env); });
}

std::string Engine::list_translations(ModuleId module) const {
  return interpreter::list_translations(host_->module(number_of(module)), host_->env);
}

}  // namespace ccs
