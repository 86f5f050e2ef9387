// One table of what the host offers and what modules export, searched by AGS's rules.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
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
  SymbolTable(SymbolTable&&) = default;
  SymbolTable& operator=(SymbolTable&&) = default;

  void reserve(std::size_t count);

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
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(std::string_view name) const {
      return std::hash<std::string_view>()(name);
    }
  };
  // Hashes and compares names without their suffixes.
  struct ByBareName {
    std::size_t operator()(std::string_view name) const { return Hash()(SymbolName(name).bare); }
    bool operator()(std::string_view a, std::string_view b) const {
      return SymbolName(a).bare == SymbolName(b).bare;
    }
  };

  std::optional<Entry> find(std::string_view name) const;
  void list_export(std::string_view name);
  void unlist_export(std::string_view name);

  const SymbolTable* base_;
  std::unordered_map<std::string, Symbol, Hash, std::equal_to<>> symbols_;
  std::vector<std::pair<std::string, Symbol>> hidden_;  // In the order of their definition.
  // Keys of `symbols_`: for each "f" the first "f$N" in byte order, and then the few others.
  std::unordered_set<std::string_view, ByBareName, ByBareName> first_exports_;
  std::set<std::string_view> later_exports_;
};

}  // namespace ccs
