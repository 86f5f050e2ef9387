// Finds, in the running program, the modules, variables and structs that a snapshot names.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "runtime/saves/catalog.h"
#include "runtime/saves/module_matching.h"
#include "runtime/saves/snapshot.h"

namespace ccs::saves {

using Renames = std::map<std::string, std::string>;

// A rename may give a member with its struct, or a global with its module.
inline std::string without_owner(const std::string& name) {
  return name.substr(name.find_last_of(":.") + 1);
}

// Where the value of a saved variable goes.
struct Destination {
  Address address;
  LayoutId layout;
  std::uint32_t module;
  std::uint32_t global;  // kNone in a module without names.
  bool is_constant;
};

class Matching {
 public:
  // Gives the snapshot's types their new names, so the catalog must not have added any of its own.
  static void rename_types(Snapshot& snapshot, const Renames& renames);

  // Modules match by name, unless their places are given. Throws Error if that is ambiguous, or if
  // a module without names has changed.
  Matching(const Snapshot& snapshot, Catalog& catalog, const Renames& renames,
           std::optional<ModulePlaces> modules, Losses& losses);

  // These take indices of the snapshot's.

  std::optional<std::uint32_t> module(std::uint32_t saved) const {
    return saved < modules_.size() ? modules_[saved] : std::nullopt;
  }
  // It has no names on one side, and is the same on both.
  bool is_verbatim(std::uint32_t saved) const;
  const std::optional<Destination>& variable(std::uint32_t saved) const {
    return variables_[saved];
  }
  // Of a struct, a number or a pointer.
  std::optional<LayoutId> type(LayoutId saved) const;

  // What a value of a saved enum is in a place of layout `to`. Nothing if it is lost.
  std::optional<std::int32_t> new_number(LayoutId from, LayoutId to, std::int32_t number) const;
  bool has_renumbered_enums() const { return !changed_numbers_.empty(); }
  // In any enum.
  bool has_changed_meaning(std::int32_t number) const { return changed_numbers_.contains(number); }

  // Under its new name or its old one, in a module of the catalog. Null if there is none.
  const Function* function(std::uint32_t module, const std::string& saved_name) const;

  // For a list of types, such as a signature.
  std::string with_new_names(std::string_view text) const;
  // Also for "Struct::method".
  std::string new_name(const std::string& name) const;
  const std::string& name_of_module(std::uint32_t saved) const;
  Subject subject_of(const SavedVariable& variable) const;

 private:
  ModulePlaces match_by_name() const;
  void match_enums(Losses& losses);
  std::optional<LayoutId> find_enum(LayoutId saved) const;
  std::optional<Destination> find(const SavedVariable& variable, const std::string& name) const;
  std::uint32_t find_global(std::optional<std::uint32_t> module, const std::string& name) const;
  void match_variables(Losses& losses);
  bool is_dropped(const SavedVariable& variable) const;
  std::string successor_of(std::size_t saved, const std::set<std::uint32_t>& filled) const;
  std::optional<LayoutId> find_unlinked(const Layout& named, bool is_pointer) const;
  std::optional<LayoutId> find_elsewhere(const Layout& named, bool is_pointer) const;

  const Snapshot& snapshot_;
  Catalog& catalog_;
  const Renames& renames_;
  ModulePlaces modules_;
  std::unordered_map<LayoutId, LayoutId> enums_;
  std::unordered_set<std::int32_t> changed_numbers_;
  std::vector<std::optional<Destination>> variables_;
};

}  // namespace ccs::saves
