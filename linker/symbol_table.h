// One table of what the host offers and what modules export, searched by AGS's rules.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "support/symbol_name.h"

namespace ccs {

struct Module;

struct Symbol {
  enum class Kind { Variable, ScriptFunction, HostFunction };

  Kind kind;
  std::uint32_t value;  // An address, a FunctionId, or the host's number for its function.
  const Module* owner = nullptr;  // Null for the host.

  // Only host functions have these three.
  Arity arity{};
  bool is_method = false;
  bool yields = false;  // It may suspend its caller, or have a script function run in its place.

  std::optional<std::uint32_t> ags3_value{};  // What AGS 3's objects get instead.
  bool is_missing = false;                    // It stands for a lazy import that nobody supplies.
};

class SymbolTable {
 public:
  struct Entry {
    std::string_view name;
    const Symbol* symbol;
  };

  // The symbols of `base` come first. It must outlive this table.
  explicit SymbolTable(const SymbolTable* base = nullptr) : base_(base) {}

  // The first definition of a name stays.
  void define(std::string name, const Symbol& symbol);
  void take_symbols(SymbolTable&& other);
  // What the host defines takes the place of anything.
  void replace(std::string name, const Symbol& symbol);
  // The definitions that the owner's symbols hid come to light.
  void remove(const Module* owner, std::span<const std::string> names);

  // "f^2" is "f^2", else "f$2", else "f". "f" is "f", else the first "f$N" in byte order.
  std::optional<Entry> resolve(std::string_view import) const;

  // For error messages: a function of this name with any number of parameters, and the name that
  // is nearest in spelling. Both take time in proportion to the table.
  std::optional<Entry> find_namesake(std::string_view bare) const;
  std::string nearest_name(std::string_view bare) const;

 private:
  std::optional<Entry> find(const std::string& name) const;

  const SymbolTable* base_;
  std::unordered_map<std::string, Symbol> symbols_;
  std::vector<std::pair<std::string, Symbol>> hidden_;  // In the order of their definition.
  std::unordered_map<std::string, std::set<std::string>> exports_;  // From "f" to each "f$N".
};

}  // namespace ccs
