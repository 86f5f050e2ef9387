// The linked modules as the host's handles see them, and the ways in which one can go.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>

#include "ccscript/engine.h"
#include "ccscript/raw.h"
#include "linker/program.h"
#include "runtime/binding/type_checks.h"

namespace ccs {

class BindingContext;

class ModuleTable {
 public:
  explicit ModuleTable(BindingContext& context);
  ModuleTable(const ModuleTable&) = delete;
  ModuleTable& operator=(const ModuleTable&) = delete;

  // Throws the Error "no-such-module".
  const Module& at(std::uint32_t id) const;
  // Null stands for the engine itself.
  const std::shared_ptr<raw::Lifetime>& lifetime_of(const Module* module);
  const std::shared_ptr<raw::Lifetime>& engine_lifetime() const { return engine_lifetime_; }
  const DeclaredFunction& declaration_of(const Function& function) {
    return declared_.of(function);
  }

  // Gives the reasons why it cannot, if there are any.
  Diagnostics unlink(std::span<const Module* const> modules);
  // Nothing may be running or suspended: describe the tasks and cancel them, and adopt them after.
  // Handles into the old versions go stale.
  void replace(Replacement replacement);
  // Tells the hooks of modules that have been linked, replaced or removed.
  void announce(std::span<const ModuleId> modules) const;
  // For the engine's end: all handles go stale.
  void end_lifetimes();

 private:
  Diagnostics find_obstacles(std::span<const Module* const> modules) const;
  void end_lifetime(const Module* module);

  BindingContext& context_;
  DeclaredFunctions declared_;
  std::unordered_map<const Module*, std::shared_ptr<raw::Lifetime>> lifetimes_;
  std::shared_ptr<raw::Lifetime> engine_lifetime_ = lifetime_of(nullptr);
};

}  // namespace ccs
