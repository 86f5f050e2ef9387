#include "ccscript/engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "runtime/library/library.h"
#include "vm/machine.h"

namespace ccs {
namespace {

#define CCS_DIAGNOSTIC(name, id) constexpr const char* k##name = id;
#include "runtime/diagnostics.def"
#undef CCS_DIAGNOSTIC

Limits limits_of(const EngineOptions& options) {
  const std::size_t memory = std::clamp(options.memory_limit, EngineOptions::kLeastMemoryLimit,
                                        EngineOptions::kGreatestMemoryLimit);
  return {.memory = static_cast<std::uint32_t>(memory),
          .stack = static_cast<std::uint32_t>(std::min(options.stack_size, memory)),
          .loop_iterations = options.loop_limit};
}

std::uint64_t seed_from_clock() {
  return static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
}

}  // namespace

struct Engine::State {
  explicit State(EngineOptions options)
      : machine(limits_of(options), options.text == TextMode::Utf8,
                options.kind != EngineKind::Reference),
        env(machine.environment()),
        library(machine, {std::move(options.display), std::move(options.warn),
                          options.random_seed ? *options.random_seed : seed_from_clock(),
                          options.library}) {}

  const Module* find(ModuleId module) const {
    const auto modules = env.program.modules();
    return number_of(module) < modules.size() ? modules[number_of(module)].get() : nullptr;
  }

  Machine machine;
  Environment& env;
  Library library;
};

Engine::Engine(EngineOptions options) : state_(std::make_unique<State>(std::move(options))) {}
Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

Result<std::vector<ModuleId>> Engine::link(std::vector<Script> scripts) {
  Program& program = state_->env.program;
  const Result<std::size_t> first = program.link(std::move(scripts));
  if (!first) return first.diagnostics();
  std::vector<ModuleId> modules;
  for (std::size_t index = *first; index < program.modules().size(); ++index) {
    modules.push_back(static_cast<ModuleId>(index));
  }
  return modules;
}

bool Engine::has_function(ModuleId module, std::string_view name) const {
  const Module* found = state_->find(module);
  return found != nullptr && found->functions.contains(name);
}

Result<std::int32_t> Engine::call(ModuleId module, std::string_view name) {
  const Module* owner = state_->find(module);
  const auto error = [&](const char* id, std::string message) {
    return Diagnostic{
        Severity::Error, id, std::move(message), {owner != nullptr ? owner->script.name : ""}};
  };
  if (!has_function(module, name)) {
    return error(kNoSuchFunction, fmt::format("the module exports no function '{}'", name));
  }
  const Module::ExportedFunction& function = owner->functions.at(name);
  if (function.arity && function.arity->parameters > 0) {
    return error(kMissingArguments,
                 fmt::format("'{}' is called without arguments, but it has parameters", name));
  }
  const Result<Word> result = state_->machine.call(state_->env.program.function(function.id), {});
  if (!result) return result.diagnostics();
  return as_int(*result);
}

void Engine::interrupt() { state_->env.is_interrupted = true; }

std::string Engine::link_map() const { return ccs::link_map(state_->env.program); }

std::string Engine::list_translations(ModuleId module) const {
  const Module* found = state_->find(module);
  return found != nullptr ? interpreter::list_translations(*found, state_->env) : "";
}

std::size_t Engine::count_live_objects() {
  state_->env.heap.collect();
  return state_->env.heap.count_objects();
}

}  // namespace ccs
