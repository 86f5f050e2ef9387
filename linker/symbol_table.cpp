#include "linker/symbol_table.h"

#include <fmt/core.h>

#include "support/nearest_name.h"

namespace ccs {

void SymbolTable::define(std::string name, const Symbol& symbol) {
  if (const SymbolName parts(name); parts.suffix.starts_with('$')) {
    std::string& first = first_export_[std::string(parts.bare)];
    if (first.empty() || name < first) first = name;
  }
  symbols_.emplace(std::move(name), symbol);
}

void SymbolTable::take_symbols(SymbolTable&& other) {
  symbols_.merge(other.symbols_);
  first_export_.merge(other.first_export_);
  // Merging leaves behind the names that both tables have.
  for (auto& [bare, name] : other.first_export_) {
    std::string& first = first_export_[bare];
    if (name < first) first = std::move(name);
  }
}

std::optional<SymbolTable::Entry> SymbolTable::resolve(std::string_view import) const {
  if (const auto exact = find(std::string(import))) return exact;

  const SymbolName parts(import);
  const std::string bare(parts.bare);
  if (!parts.suffix.empty()) {
    const auto exported = find(fmt::format("{}${}", bare, parts.suffix.substr(1)));
    return exported ? exported : find(bare);
  }
  const std::string* first = nullptr;
  for (const SymbolTable* table = this; table != nullptr; table = table->base_) {
    const auto found = table->first_export_.find(bare);
    if (found != table->first_export_.end() && (first == nullptr || found->second < *first)) {
      first = &found->second;
    }
  }
  return first != nullptr ? find(*first) : std::nullopt;
}

std::optional<SymbolTable::Entry> SymbolTable::find_namesake(std::string_view bare) const {
  std::optional<Entry> first;
  for (const SymbolTable* table = this; table != nullptr; table = table->base_) {
    for (const auto& [name, symbol] : table->symbols_) {
      if (SymbolName(name).bare == bare && (!first || name < first->name)) first = {name, &symbol};
    }
  }
  return first;
}

std::string SymbolTable::nearest_name(std::string_view bare) const {
  NearestName nearest(bare);
  for (const SymbolTable* table = this; table != nullptr; table = table->base_) {
    for (const auto& [name, symbol] : table->symbols_) nearest.consider(SymbolName(name).bare);
  }
  return nearest.best();
}

std::optional<SymbolTable::Entry> SymbolTable::find(const std::string& name) const {
  if (base_ != nullptr) {
    if (const auto earlier = base_->find(name)) return earlier;
  }
  const auto found = symbols_.find(name);
  if (found == symbols_.end()) return std::nullopt;
  return Entry{found->first, &found->second};
}

}  // namespace ccs
