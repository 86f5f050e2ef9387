// Finds, in the running program, the modules, variables and structs that a snapshot names.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/saves/catalog.h"
#include "runtime/saves/conversion.h"
#include "runtime/saves/snapshot.h"

namespace ccs::saves {

using Renames = std::map<std::string, std::string>;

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
  enum class Modules { ByName, InOrder };

  // Gives the snapshot's types their new names, so the catalog must not have added any of its own.
  static void rename_types(Snapshot& snapshot, const Renames& renames);

  // Throws Error if a module without names has changed.
  Matching(const Snapshot& snapshot, Catalog& catalog, const Renames& renames, Modules modules,
           Losses& losses);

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

  // Under its new name or its old one, in a module of the catalog. Null if there is none.
  const Function* function(std::uint32_t module, const std::string& saved_name) const;

  // For a list of types, such as a signature.
  std::string with_new_names(std::string_view text) const;
  // Also for "Struct::method".
  std::string new_name(const std::string& name) const;
  const std::string& name_of_module(std::uint32_t saved) const;
  Subject subject_of(const SavedVariable& variable) const;

 private:
  void match_modules(Modules how);
  std::optional<Destination> find(const SavedVariable& variable, const std::string& name) const;
  std::uint32_t find_global(std::optional<std::uint32_t> module, const std::string& name) const;
  void match_variables(Losses& losses);
  std::optional<LayoutId> find_elsewhere(const Layout& named, bool is_pointer) const;

  const Snapshot& snapshot_;
  Catalog& catalog_;
  const Renames& renames_;
  std::vector<std::optional<std::uint32_t>> modules_;
  std::vector<std::optional<Destination>> variables_;
};

}  // namespace ccs::saves
