#include "runtime/engine/plugin_access.h"

#include "runtime/binding/entities.h"
#include "runtime/binding/faults.h"
#include "runtime/engine/engine_state.h"

namespace ccs {

bool is_library_import(Engine& engine, std::string_view import) {
  const EngineState& state = EngineState::of(engine);
  const auto found = state.env.program.resolve(import);
  if (!found || found->symbol->kind != Symbol::Kind::HostFunction) return false;
  const std::optional<Arity> arity = SymbolName(import).arity();
  return state.context.bindings.is_builtin(found->symbol->value) &&
         (!arity || found->symbol->arity.accepts(arity->parameters));
}

void restart_loop_counts(Engine& engine) { EngineState::of(engine).env.restart_loop_counts(); }

void count_loops_across_suspensions(Engine& engine) {
  EngineState::of(engine).env.resuming_restarts_loop_count = false;
}

void set_text_mode(Engine& engine, TextMode mode) {
  EngineState::of(engine).env.strings.set_utf8(mode == TextMode::Utf8);
}

void set_collation(Engine& engine, int (*compare)(const char*, const char*, int)) {
  EngineState::of(engine).library.collation = compare;
}

void set_clock(Engine& engine, std::function<std::chrono::milliseconds()> clock) {
  EngineState::of(engine).library.clock = std::move(clock);
}

raw::Rooted new_struct(Engine& engine, std::string_view type, std::uint32_t size) {
  Environment& env = EngineState::of(engine).env;
  const TypeId id = type.empty() ? TypeId::UntypedObject : env.types.host_type(type);
  return {engine.context(), with_faults_as_errors([&] { return env.heap.new_object(id, size); })};
}

void change_type(Engine& engine, Word entity, raw::TypeKey type) {
  change_entity_type(EngineState::of(engine).context, entity, type);
}

bool is_on_stack(Engine& engine, Word address) {
  const Environment& env = EngineState::of(engine).env;
  return (address & env.memory.mask) < env.arena.pages_begin();
}

bool is_referenced(Engine& engine, Word object) {
  return EngineState::of(engine).env.heap.is_referenced(object);
}

void sweep(Engine& engine) { EngineState::of(engine).env.heap.sweep(); }

}  // namespace ccs
