// Links one batch of scripts beside a program, which changes only at the commit. All of the batch
// publish their exports before any import is resolved, so they can depend on each other in a
// circle.
#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "linker/program.h"

namespace ccs {

class Linker {
 public:
  explicit Linker(Program& program)
      : program_(program), next_function_(number_of(program.functions_.next_id())) {}
  Linker(const Linker&) = delete;
  Linker& operator=(const Linker&) = delete;
  // Gives back the memory of the modules that did not make it into the program.
  ~Linker();

  // With the index of a module that the program has, the script is to replace it.
  void add(Script script, std::uint32_t index, std::optional<ModuleList> scope, ModuleList batch);
  Diagnostics link();
  void commit();

  std::span<const std::unique_ptr<Module>> modules() const { return modules_; }

 private:
  // A module of the program that imports from one that is being replaced.
  struct Dependent {
    Module* module;
    std::vector<Module::Import> imports;
  };

  bool replaces() const { return modules_.front()->index < program_.modules_.size(); }
  const Module* latest_version(std::uint32_t index) const;

  void lay_out(Module& module);
  void list_functions(Module& module);
  void publish_exports();
  SymbolTable symbols_for(const Module& module, bool only_imported) const;
  std::vector<Module::Import> find_imports(const Module& module);
  void find_dependents();
  void join_types(Module& module);
  void patch_code(Module& module);

  Program& program_;
  std::vector<std::unique_ptr<Module>> modules_;
  std::unordered_map<std::uint32_t, const Module*> by_index_;
  SymbolTable public_symbols_;  // The new ones over the program's or, to replace, all of them.
  std::vector<Dependent> dependents_;
  std::uint32_t next_function_;
  Diagnostics errors_;
};

}  // namespace ccs
