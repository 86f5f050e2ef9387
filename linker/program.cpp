#include "linker/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "linker/linker.h"
#include "support/diagnostics.h"

namespace ccs {

Replacement::Replacement(std::unique_ptr<Linker> linker) : linker_(std::move(linker)) {}
Replacement::Replacement(Replacement&&) noexcept = default;
Replacement& Replacement::operator=(Replacement&&) noexcept = default;
Replacement::~Replacement() = default;

std::span<const std::unique_ptr<Module>> Replacement::modules() const { return linker_->modules(); }

void Replacement::commit() && { std::exchange(linker_, nullptr)->commit(); }

Result<std::size_t> Program::link(std::vector<Script> scripts,
                                  const std::optional<ModuleList>& scope) {
  const std::size_t first = modules_.size();
  ModuleList batch(scripts.size());
  std::iota(batch.begin(), batch.end(), first);

  Linker linker(*this);
  for (std::size_t i = 0; i < scripts.size(); ++i) {
    linker.add(std::move(scripts[i]), batch[i], scope, scope ? batch : ModuleList());
  }
  if (Diagnostics errors = linker.link(); !errors.empty()) return errors;
  try {
    linker.commit();
  } catch (const std::bad_alloc&) {
    for (; modules_.size() > first; modules_.pop_back()) {
      if (!scope) public_symbols_.remove(modules_.back().get(), modules_.back()->script.exports);
      remove_module(modules_.back());
    }
    throw;
  }
  return first;
}

Result<Replacement> Program::prepare_replacement(std::vector<NewVersion> versions) {
  auto linker = std::make_unique<Linker>(*this);
  for (NewVersion& version : versions) {
    const Module& old = *modules_[version.module];
    linker->add(std::move(version.script), version.module,
                old.scope && version.scope ? version.scope : old.scope, old.batch);
  }
  if (Diagnostics errors = linker->link(); !errors.empty()) return errors;
  return Replacement(std::move(linker));
}

Diagnostics Program::find_dependents(std::span<const Module* const> modules) const {
  const std::unordered_set<const Module*> going(modules.begin(), modules.end());
  const auto goes = [&](const Module* module) { return going.contains(module); };
  Diagnostics errors;
  if (std::ranges::none_of(modules, &Module::is_imported)) return errors;
  for (const auto& user : modules_) {
    if (user == nullptr || goes(user.get())) continue;
    const auto import = std::ranges::find_if(user->imports, [&](const Module::Import& candidate) {
      return goes(candidate.symbol.owner);
    });
    if (import == user->imports.end()) continue;
    errors.push_back(diagnose(Problem::ModuleInUse,
                              fmt::format("it cannot be removed, as {} imports '{}' from it",
                                          user->script.name, SymbolName(import->name).bare),
                              {.file = import->symbol.owner->script.name}));
  }
  return errors;
}

void Program::unlink(std::span<const Module* const> modules) {
  ModuleList indices;
  for (const Module* module : modules) indices.push_back(module->index);
  std::ranges::sort(indices);
  for (const std::uint32_t index : indices) {
    std::unique_ptr<Module>& module = modules_[index];
    if (module == nullptr) continue;  // It was named twice.
    if (!module->scope) public_symbols_.remove(module.get(), module->script.exports);
    remove_module(module);
  }
  // A room is linked last and removed first, so the table does not grow as rooms come and go.
  std::size_t count = functions_.size();
  while (count > 0 && functions_[static_cast<FunctionId>(count - 1)] == nullptr) --count;
  functions_.resize(count);
}

void Program::remove_module(std::unique_ptr<Module>& module) {
  space_.free_data(module->data);
  for (const Function& function : module->bodies) functions_[function.id] = nullptr;
  module.reset();
}

}  // namespace ccs
