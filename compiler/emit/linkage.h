// An object's tables of imports, exports and literals, and which names it defines itself.
//
// A header's code may use an import that the script goes on to define. So the emitter never asks a
// symbol where it lives, but asks here, by the symbol's id.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ccscript/script.h"
#include "compiler/check/unit.h"

namespace ccs::compiler {

class Linkage {
 public:
  // The units are in order, and the script's own is the last.
  Linkage(Script& script, std::span<const Unit* const> units, bool for_plugin);

  // Nothing if it is imported.
  std::optional<std::uint32_t> offset_of(const Global& variable) const;
  bool defines(const Function& function) const { return slot(function.id).is_defined; }

  // Each adds to its table on first use.
  std::uint32_t import_index(const Global& variable);
  std::uint32_t import_index(const Function& function);
  std::uint32_t import_index(const std::string& name);
  std::uint32_t literal_offset(std::string_view text);
  // For a function that is named and not called: only its count tells it from a variable.
  void keep_count(const Function& function);

  std::span<const Global* const> imported_variables() const { return imported_variables_; }

  void set_entry(const Function& function, std::uint32_t entry) { slot(function.id).place = entry; }
  // Once all the code is there. Until then, the word of a function fixup holds a SymbolId.
  void finish(bool export_all);

 private:
  static constexpr std::uint32_t kUnplaced = ~0U;
  struct Slot {
    std::uint32_t place = kUnplaced;  // An offset in the globals or the code, or an import's index.
    bool is_defined = false;
    bool is_exported = false;
  };

  Slot& slot(SymbolId id) { return slots_[id]; }
  Slot slot(SymbolId id) const {
    const auto found = slots_.find(id);
    return found != slots_.end() ? found->second : Slot();
  }
  void add_export(SymbolId id, ExportKind kind, std::string name);
  void add_export(const Function& function, const std::string& suffix = {});
  std::string counted_import(const Function& function) const;
  void export_console_input(const Unit& input);
  template <typename T>
  std::string console_suffix(const T& symbol) const;

  Script& script_;
  std::span<const Unit* const> units_;
  bool for_plugin_;  // Each imported function is then followed by its signature.
  std::unordered_map<SymbolId, Slot> slots_;  // A script uses few of all that its headers declare.
  std::unordered_map<std::string, std::uint32_t> named_imports_;
  std::vector<const Global*> imported_variables_;
  std::unordered_map<std::string_view, std::uint32_t> literals_;
};

}  // namespace ccs::compiler
