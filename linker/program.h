// A program is the modules that have been linked so far, and the symbols that they and the host
// offer. All modules see the exports of a public module. Those of a private one are seen only by
// the modules that have it in their scope.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/diagnostic.h"
#include "linker/module.h"
#include "linker/type_table.h"
#include "support/ids.h"

namespace ccs {

class Linker;

struct NewVersion {
  std::uint32_t module;
  Script script;
  std::optional<ModuleList> scope{};  // For a private module that is to see other ones.
};

// New versions of some modules. They are linked and laid out, but the program does not know them
// yet. No module may be linked or removed while this exists.
class Replacement {
 public:
  explicit Replacement(std::unique_ptr<Linker> linker);
  Replacement(Replacement&&) noexcept;
  Replacement& operator=(Replacement&&) noexcept;
  ~Replacement();

  // In the order in which they were given. They keep their addresses, and so do their functions.
  std::span<const std::unique_ptr<Module>> modules() const;

  // The new modules take the places of the old, whose data is freed, and the modules that import
  // from them are patched anew.
  void commit() &&;

 private:
  std::unique_ptr<Linker> linker_;
};

class Program {
 public:
  Program(DataSpace& space, TypeTable& types) : space_(space), types_(types) {}

  // Offers something of the host's to the modules that are linked later.
  void define(std::string name, const Symbol& symbol) {
    host_symbols_.replace(std::move(name), symbol);
  }
  // No module may import it.
  void undefine(const std::string& name) { host_symbols_.remove(nullptr, {&name, 1}); }
  // From now on, an import that nobody supplies is no link error. A call of it goes to this
  // function of the host's, which takes any arguments.
  void make_imports_lazy(std::uint32_t function) {
    missing_function_ = {.kind = Symbol::Kind::HostFunction,
                         .value = function,
                         .arity = {0, true},
                         .is_missing = true};
  }
  // Among the symbols of the host and of the public modules.
  std::optional<SymbolTable::Entry> resolve(std::string_view name) const {
    return public_symbols_.resolve(name);
  }

  // Gives the index of the first new module, or every error, and then no module has been added.
  // With a scope, the new modules are private, and see each other and those listed.
  Result<std::size_t> link(std::vector<Script> scripts,
                           const std::optional<ModuleList>& scope = std::nullopt);

  // Fails if a new version does not link, or lacks what another module imports from the old one.
  // Each module must exist, and be named once.
  Result<Replacement> prepare_replacement(std::vector<NewVersion> versions);

  // The errors that removing these modules would give: others import something of theirs.
  Diagnostics find_dependents(std::span<const Module* const> modules) const;
  // The ids of their functions may be given out again.
  void unlink(std::span<const Module* const> modules);

  // Modules and functions keep their addresses when more are linked. A removed module is null.
  std::span<const std::unique_ptr<Module>> modules() const { return modules_; }
  const Function& function(FunctionId id) const { return *functions_[id]; }
  // For an id that comes from a script. Null if there is no such function.
  const Function* find_function(FunctionId id) const {
    return functions_.contains(id) ? functions_[id] : nullptr;
  }

  // Whether some code has a Stack fixup, and so can reach into the frame of any function.
  bool addresses_whole_stack() const { return addresses_whole_stack_; }

 private:
  friend class Linker;

  void remove_module(std::unique_ptr<Module>& module);

  DataSpace& space_;
  TypeTable& types_;
  std::optional<Symbol> missing_function_;
  SymbolTable host_symbols_;
  SymbolTable public_symbols_{&host_symbols_};
  std::vector<std::unique_ptr<Module>> modules_;
  IdVector<FunctionId, const Function*> functions_;  // Null once removed.
  bool addresses_whole_stack_ = false;
};

// For people to read: where each module lies, and what each import resolved to.
std::string link_map(const Program& program);

}  // namespace ccs
