// What a program has, by name: its modules with their variables, types and functions, and what the
// host has bound. For a reload, it is the program as it will be.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/engine/engine_state.h"
#include "runtime/saves/module_layouts.h"
#include "runtime/saves/snapshot.h"

namespace ccs::saves {

struct Global {
  std::uint32_t module;
  std::string name;
  LayoutId layout;
  Address address;
  // Its value comes from the program and not from a save: it is `readonly` with an initial value,
  // or holds fixed entities, as `character[]` does.
  bool is_constant = false;
};

inline bool has_names(const Module& module) { return module.script.rtti && module.script.sctoc; }

// Of all but the line numbers and the names.
std::uint64_t fingerprint_of(const Module& module);
// That of the same code from a compiler that imports `Display^101` where ours imports `Display`.
std::uint64_t counted_fingerprint_of(const Module& module);

// The offsets of the globals in which AGS 3.6 keeps the address of an old-style string.
std::vector<std::uint32_t> text_pointers_of(const Module& module);

// Without those that have been removed.
std::vector<const Module*> modules_of(const Program& program);

class Catalog {
 public:
  // A module's number is its place in `modules`. Types are added to `layouts` as they are needed.
  Catalog(EngineState& state, std::vector<const Module*> modules, Layouts& layouts,
          UnlinkedRtti unlinked = {});

  EngineState& engine_state() const { return state_; }
  Layouts& layouts() const { return layouts_; }
  const std::vector<const Module*>& modules() const { return modules_; }
  // Also of the module that it replaces. Null is the host.
  std::uint32_t place_of(const Module* module) const;
  std::size_t unlinked_count() const { return unlinked_.size(); }
  // Null for a module without rtti, and for the host. See also kFirstUnlinked.
  ModuleLayouts* types_of(std::uint32_t module);
  // How many layouts were in the table before.
  std::uint32_t first_layout() const { return first_layout_; }
  // Also null for a layout that was in the table before.
  ModuleLayouts* describer_of(LayoutId layout) {
    return number_of(layout) >= first_layout_ ? types_of(layouts_[layout].module) : nullptr;
  }

  const std::vector<Global>& globals() const { return globals_; }
  // These give an index in globals(), or kNone.
  std::uint32_t find_global(std::uint32_t module, const std::string& name) const;
  std::uint32_t global_around(Address address) const;
  // An empty struct takes no room, and so shares its address with the next global.
  std::uint32_t empty_global_at(Address address) const;

  // Null without names.
  const ScriptToc::Function* declaration_of(const Function& function);
  std::string name_of(const Function& function);
  const Function* find_function(std::uint32_t module, const std::string& name);
  // For "Struct::method", `this`: the struct as an array would hold it. Else AnyHandle.
  LayoutId owner_of(std::uint32_t module, std::string_view function);

  // Adds the layouts of the enums whose numbers may lie in ints, so that a save has them too.
  void describe_enums_used_as_numbers();

  LayoutId fields_of(const TypeDeclaration& type);
  // With all its names, as in "cEgo", "character[0]" and "Character#0", in that order.
  std::vector<std::pair<std::string, Address>> fixed_entities() const;

 private:
  struct FunctionIndex {
    std::unordered_map<std::uint32_t, const ScriptToc::Function*> declarations;  // By entry.
    std::unordered_map<std::string_view, const Function*> by_name;
  };

  void add_named_globals(std::uint32_t module);
  void add_nameless_globals(std::uint32_t module);
  void add_bound_variables();
  void add(Global global);
  std::map<std::string_view, LayoutId> find_imported_enums();
  LayoutId layout_of(raw::ScriptType type);
  LayoutId layout_of_enum(raw::TypeKey key);
  const FunctionIndex& functions_of(std::uint32_t module);

  EngineState& state_;
  std::vector<const Module*> modules_;
  Layouts& layouts_;
  std::uint32_t first_layout_;
  std::unordered_map<std::uint32_t, std::uint32_t> numbers_;  // By Module::index.
  std::vector<std::unique_ptr<ModuleLayouts>> types_;
  UnlinkedRtti unlinked_;
  std::vector<std::unique_ptr<ModuleLayouts>> unlinked_types_;
  std::unordered_map<std::uint32_t, FunctionIndex> functions_;
  std::vector<Global> globals_;
  std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> globals_by_name_;
  std::map<Address, std::uint32_t> globals_by_address_;
  std::unordered_map<Address, std::uint32_t> empty_globals_;
  std::unordered_map<const TypeDeclaration*, LayoutId> entity_fields_;
  std::unordered_map<raw::TypeKey, LayoutId> bound_enums_;
};

}  // namespace ccs::saves
