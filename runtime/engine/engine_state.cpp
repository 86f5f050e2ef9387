#include "runtime/engine/engine_state.h"

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "support/diagnostics.h"
#include "vm/jit/jit.h"

namespace ccs {
namespace {

Limits limits_of(const EngineOptions& options) {
  const std::size_t memory = std::clamp(options.memory_limit, EngineOptions::kLeastMemoryLimit,
                                        EngineOptions::kGreatestMemoryLimit);
  return {.memory = static_cast<std::uint32_t>(memory),
          .stack = static_cast<std::uint32_t>(std::min(options.stack_size, memory)),
          .loop_iterations = options.loop_limit,
          .time = options.time_limit,
          .time_slice = options.time_slice};
}

template <typename Action>
void if_memory_allows(Action action) {
  try {
    action();
  } catch (const std::bad_alloc&) {
    // The engine is ending. Entities are still disposed of, though in no particular order.
  }
}

void plug_in_jit(Machine& machine, const EngineOptions& options) {
  if (options.kind != EngineKind::Tiered && options.kind != EngineKind::Jit) return;
  if (options.kind == EngineKind::Jit) {
    if (const Result<void> jit = check_jit(); !jit) throw Error(jit.diagnostics());
  }
  const std::uint32_t threshold = options.kind == EngineKind::Jit ? 0 : options.jit_threshold;
  if (auto tier = jit::make_tier(machine.environment(), {threshold, options.writes_perf_map})) {
    machine.set_jit(std::move(tier), threshold);
  }
}

std::uint64_t seed_from_clock() {
  return static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
}

}  // namespace

Result<void> check_jit() {
  const char* obstacle = jit::find_obstacle();
  if (obstacle == nullptr) return {};
  return diagnose(Problem::NoJit, std::string("there is no JIT: ") + obstacle);
}

EngineState::EngineState(EngineOptions options)
    : machine(limits_of(options), options.text == TextMode::Utf8,
              options.kind != EngineKind::Reference),
      library(context, {std::move(options.display), std::move(options.warn),
                        options.random_seed ? *options.random_seed : seed_from_clock(),
                        std::move(options.library)}),
      report_leaks_(std::move(options.report_leaks)) {
  env.warm_up.threshold = options.kind == EngineKind::Jit ? 0 : options.translation_threshold;
  plug_in_jit(machine, options);
  if (options.lazy_imports) machine.make_imports_lazy();
  if (options.collects_at_every_allocation) env.heap.collect_at_every_allocation();
  env.verifies_translations = options.verifies_translations;
}

// Managers may still use references and variables, and even make entities, so handles go stale
// last.
detail::EngineState::~EngineState() {
  context.is_ending = true;
  ++context.calls.refusals;
  extensions.end(Extensions::End::BeforeModules);
  let_go(context.calls.kept_until_return);
  let_go(context.bindings.kept);
  if_memory_allows([&] {
    if (report_leaks_ || context.count_entities() != 0) release_everything();
  });
  extensions.end(Extensions::End::AfterModules);
  if_memory_allows([&] {
    if (!report_leaks_) return;
    if (const std::vector<HeapUsage> left = heap_usage(); !left.empty()) report_leaks_(left);
  });
  do {
    env.heap.drop_all_host_data();
  } while (context.count_entities() != 0);
  context.modules.end_lifetimes();
  extensions.end(Extensions::End::AfterObjects);
}

// This way an entity goes before the entities that it holds, as it would have in the engine's life.
void EngineState::release_everything() {
  for (const TaskId id : machine.tasks().ids()) machine.tasks().remove(*machine.tasks().find(id));
  std::vector<const Module*> modules;
  for (const auto& module : env.program.modules()) {
    if (module != nullptr) modules.push_back(module.get());
  }
  context.modules.unlink(modules);
  for (const Address variable : context.bindings.handle_variables())
    env.heap.store_handle(variable, 0);
  env.heap.collect();
}

std::vector<HeapUsage> EngineState::heap_usage() {
  // What a disposal lets go of may be a cycle itself.
  for (std::size_t entities = SIZE_MAX; context.count_entities() < entities;) {
    entities = context.count_entities();
    env.heap.collect();
  }
  std::map<std::string_view, HeapUsage> by_name;
  env.heap.for_each_object([&](const ManagedType& type, std::uint32_t bytes) {
    HeapUsage& usage = by_name[type.name];
    ++usage.objects;
    usage.bytes += bytes;
  });
  std::vector<HeapUsage> usages;
  usages.reserve(by_name.size());
  for (const auto& [name, usage] : by_name) {
    usages.push_back({std::string(name), usage.objects, usage.bytes});
  }
  return usages;
}

}  // namespace ccs
