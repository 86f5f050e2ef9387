#include "runtime/binding/module_table.h"

#include <string>
#include <utility>
#include <vector>

#include "runtime/binding/context.h"
#include "support/diagnostics.h"

namespace ccs {

ModuleTable::ModuleTable(BindingContext& context)
    : context_(context), declared_(context.declarations()) {}

const Module& ModuleTable::at(std::uint32_t id) const {
  const auto modules = context_.env.program.modules();
  if (id >= modules.size() || modules[id] == nullptr) {
    throw_error(Problem::NoSuchModule, "the module has been removed, or is of another engine");
  }
  return *modules[id];
}

const std::shared_ptr<raw::Lifetime>& ModuleTable::lifetime_of(const Module* module) {
  std::shared_ptr<raw::Lifetime>& lifetime = lifetimes_[module];
  if (lifetime == nullptr) lifetime = std::make_shared<raw::Lifetime>(raw::Lifetime{&context_});
  return lifetime;
}

Diagnostics ModuleTable::find_obstacles(std::span<const Module* const> modules) const {
  Machine& machine = context_.machine;
  std::unordered_map<const Module*, std::string> uses;
  const auto note = [&](const Function& function, std::string_view state) {
    if (uses.contains(function.module)) return;
    uses[function.module] = "'" + function.name() + "' is " + std::string(state);
  };
  for (const CodePlace& frame : machine.running_frames()) note(*frame.function, "running");
  for (const TaskId id : machine.tasks().ids()) {
    for (const CanonicalFrame& frame : machine.describe(*machine.tasks().find(id)).frames) {
      note(*frame.function, "suspended");
    }
  }
  Diagnostics errors = context_.env.program.find_dependents(modules);
  for (const Module* module : modules) {
    if (!uses.contains(module)) continue;
    errors.push_back(diagnose(Problem::ModuleInUse, "it cannot be removed, as " + uses[module],
                              {module->script.name}));
  }
  return errors;
}

Diagnostics ModuleTable::unlink(std::span<const Module* const> modules) {
  if (Diagnostics errors = find_obstacles(modules); !errors.empty()) return errors;
  std::vector<ModuleId> ids;
  for (const Module* module : modules) {
    ids.push_back(ModuleId{module->index});
    context_.machine.forget(*module);
  }
  context_.env.program.unlink(modules);
  for (const Module* module : modules) end_lifetime(module);
  announce(ids);
  context_.dispose_of_the_unreferenced();
  return {};
}

void ModuleTable::replace(Replacement replacement) {
  std::vector<ModuleId> ids;
  for (const auto& module : replacement.modules()) {
    ids.push_back(ModuleId{module->index});
    end_lifetime(&at(module->index));
  }
  // Any translation may have inlined the old code, or rely on what it cannot call.
  for (const auto& module : context_.env.program.modules()) {
    if (module != nullptr) context_.machine.forget(*module);
  }
  std::move(replacement).commit();
  announce(ids);
}

void ModuleTable::announce(std::span<const ModuleId> modules) const {
  if (!context_.calls.tell_of_module || context_.is_ending) return;
  for (const ModuleId module : modules) context_.calls.tell_of_module(module);
}

void ModuleTable::end_lifetime(const Module* module) {
  declared_.forget_all();
  if (const auto lifetime = lifetimes_.extract(module)) lifetime.mapped()->context = nullptr;
}

void ModuleTable::end_lifetimes() {
  for (const auto& [module, lifetime] : lifetimes_) lifetime->context = nullptr;
}

}  // namespace ccs
