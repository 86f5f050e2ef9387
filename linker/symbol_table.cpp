#include "linker/symbol_table.h"

#include <algorithm>

#include "support/nearest_name.h"

namespace ccs {

void SymbolTable::reserve(std::size_t count) {
  symbols_.reserve(count);
  first_exports_.reserve(count);
}

void SymbolTable::define(std::string name, const Symbol& symbol) {
  const auto [entry, is_new] = symbols_.try_emplace(std::move(name), symbol);
  if (!is_new) {
    hidden_.emplace_back(entry->first, symbol);
    return;
  }
  // Each import of the bare name gets a copy of the whole one, which must not be much longer.
  constexpr std::size_t kLongestSuffix = 16;
  const std::string_view suffix = SymbolName(entry->first).suffix;
  if (suffix.starts_with('$') && suffix.size() <= kLongestSuffix) list_export(entry->first);
}

void SymbolTable::list_export(std::string_view name) {
  const auto [first, is_alone] = first_exports_.insert(name);
  if (is_alone) return;
  later_exports_.insert(std::max(name, *first));
  if (name > *first) return;
  auto node = first_exports_.extract(first);
  node.value() = name;
  first_exports_.insert(std::move(node));
}

void SymbolTable::unlist_export(std::string_view name) {
  later_exports_.erase(name);
  const auto first = first_exports_.find(name);
  if (first == first_exports_.end() || *first != name) return;
  auto node = first_exports_.extract(first);
  const auto next = later_exports_.upper_bound(name);
  if (next == later_exports_.end() || !ByBareName()(*next, name)) return;
  node.value() = *next;
  later_exports_.erase(next);
  first_exports_.insert(std::move(node));
}

void SymbolTable::take_symbols(SymbolTable&& other) {
  if (symbols_.empty()) {
    symbols_.swap(other.symbols_);
    first_exports_.swap(other.first_exports_);
  }
  // Merging leaves behind the names that both tables have.
  symbols_.merge(other.symbols_);
  for (const auto& [name, symbol] : other.symbols_) other.unlist_export(name);
  first_exports_.merge(other.first_exports_);
  later_exports_.merge(other.later_exports_);
  for (const std::string_view name : other.first_exports_) list_export(name);
  hidden_.insert(hidden_.end(), other.symbols_.begin(), other.symbols_.end());
  hidden_.insert(hidden_.end(), other.hidden_.begin(), other.hidden_.end());
}

void SymbolTable::replace(std::string name, const Symbol& symbol) {
  symbols_.insert_or_assign(std::move(name), symbol);
}

void SymbolTable::remove(const Module* owner, std::span<const std::string> names) {
  for (const std::string& name : names) {
    const auto found = symbols_.find(name);
    if (found == symbols_.end() || found->second.owner != owner) continue;
    unlist_export(name);
    symbols_.erase(found);
  }
  for (auto& [name, symbol] : std::exchange(hidden_, {})) {
    if (symbol.owner != owner) define(std::move(name), symbol);
  }
}

std::optional<SymbolTable::Entry> SymbolTable::resolve(std::string_view import) const {
  if (const auto exact = find(import)) return exact;

  const SymbolName parts(import);
  if (!parts.suffix.empty()) {
    std::string as_export(import);
    as_export[parts.bare.size()] = '$';
    const auto exported = find(as_export);
    return exported ? exported : find(parts.bare);
  }
  std::optional<std::string_view> first;
  for (const SymbolTable* table = this; table != nullptr; table = table->base_) {
    const auto found = table->first_exports_.find(import);
    if (found != table->first_exports_.end() && (!first || *found < *first)) first = *found;
  }
  return first ? find(*first) : std::nullopt;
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

std::optional<SymbolTable::Entry> SymbolTable::find(std::string_view name) const {
  if (base_ != nullptr)
    if (const auto earlier = base_->find(name)) return earlier;
  const auto found = symbols_.empty() ? symbols_.end() : symbols_.find(name);
  if (found == symbols_.end()) return std::nullopt;
  return Entry{found->first, &found->second};
}

}  // namespace ccs
