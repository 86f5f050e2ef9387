#include "runtime/engine/engine_state.h"

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "runtime/binding/faults.h"
#include "vm/jit/jit.h"

namespace ccs::detail {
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

void let_go(Kept& kept) { std::exchange(kept, {}).clear(); }

Host::Host(EngineOptions options)
    : machine(limits_of(options), options.text == TextMode::Utf8,
              options.kind != EngineKind::Reference),
      env(machine.environment()),
      library(machine, {std::move(options.display), std::move(options.warn),
                        options.random_seed ? *options.random_seed : seed_from_clock(),
                        std::move(options.library)}),
      library_natives(env.natives.size()),
      report_leaks_(std::move(options.report_leaks)) {
  plug_in_jit(machine, options);
  if (options.lazy_imports) machine.make_imports_lazy();
  if (options.collects_at_every_allocation) env.heap.collect_at_every_allocation();
  env.verifies_translations = options.verifies_translations;
}

// Managers may still use references and variables, and even make entities, so links go last.
Host::~Host() {
  is_ending = true;
  ++disposal_depth;
  dropped_state.reset();
  script_host_state.reset();
  let_go(kept_until_return);
  let_go(kept_until_end);
  if_memory_allows([&] {
    if (report_leaks_ || !objects_by_entity.empty()) release_everything();
  });
  while (!kept_beyond_modules.empty()) kept_beyond_modules.pop_back();
  if_memory_allows([&] {
    if (!report_leaks_) return;
    if (const std::vector<HeapUsage> left = heap_usage(); !left.empty()) report_leaks_(left);
  });
  do {
    env.heap.drop_all_host_data();
  } while (!objects_by_entity.empty());
  for (const auto& [module, link] : links_) link->host = nullptr;
}

// This way an entity goes before the entities that it holds, as it would have in the engine's life.
void Host::release_everything() {
  for (const TaskId id : machine.tasks().ids()) machine.tasks().remove(*machine.tasks().find(id));
  std::vector<const Module*> modules;
  for (const auto& module : env.program.modules()) {
    if (module != nullptr) modules.push_back(module.get());
  }
  unlink(modules);
  for (const Address variable : handle_variables) env.heap.store_handle(variable, 0);
  env.heap.collect();
}

const Module& Host::module(std::uint32_t id) const {
  const auto modules = env.program.modules();
  if (id >= modules.size() || modules[id] == nullptr) {
    throw_error(Problem::NoSuchModule, "the module has been removed, or is of another engine");
  }
  return *modules[id];
}

const std::shared_ptr<Link>& Host::link_of(const Module* module) {
  std::shared_ptr<Link>& link = links_[module];
  if (link == nullptr) link = std::make_shared<Link>(Link{this});
  return link;
}

Diagnostics Host::unlink(std::span<const Module* const> modules) {
  Diagnostics errors = machine.unlink(modules);
  if (!errors.empty()) return errors;
  for (const Module* module : modules) cut_link(module);
  dispose_of_the_unreferenced();
  return {};
}

void Host::replace(Replacement replacement) {
  for (const auto& module : replacement.modules()) cut_link(&this->module(module->index));
  machine.replace(std::move(replacement));
}

void Host::cut_link(const Module* module) {
  declared_functions.forget_all();
  if (const auto link = links_.extract(module)) link.mapped()->host = nullptr;
}

const NativeDetails* Host::bound_function(std::string_view name) const {
  if (bound_functions.empty()) return nullptr;
  const auto entry = env.program.resolve(name);
  if (!entry || entry->symbol->kind != Symbol::Kind::HostFunction) return nullptr;
  const auto found = bound_functions.find(entry->symbol->value);
  return found != bound_functions.end() ? &found->second : nullptr;
}

Address Host::allocate_global(std::uint32_t size) {
  if (size > global_bytes_left_) {
    const std::optional<DataSpace::Block> block = env.heap.allocate_data(std::max(size, kPageSize));
    if (!block) with_faults_as_errors([&] { env.heap.raise_out_of_memory(size); });
    global_block_ = block->address;
    global_bytes_left_ = static_cast<std::uint32_t>(block->bytes.size());
  }
  global_bytes_left_ -= size;
  return global_block_ + global_bytes_left_;
}

std::vector<HeapUsage> Host::heap_usage() {
  // What a disposal lets go of may be a cycle itself.
  for (std::size_t entities = SIZE_MAX; objects_by_entity.size() < entities;) {
    entities = objects_by_entity.size();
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

}  // namespace ccs::detail
