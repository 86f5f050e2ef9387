#include "linker/symbol_table.h"

#include <fmt/core.h>

#include "support/nearest_name.h"

namespace ccs {

void SymbolTable::define(std::string name, const Symbol& symbol) {
  if (symbols_.contains(name)) {
    hidden_.emplace_back(std::move(name), symbol);
    return;
  }
  // Each import of the bare name gets a copy of the whole one, which must not be much longer.
  constexpr std::size_t kLongestSuffix = 16;
  if (const SymbolName parts(name);
      parts.suffix.starts_with('$') && parts.suffix.size() <= kLongestSuffix) {
    exports_[std::string(parts.bare)].insert(name);
  }
  symbols_.emplace(std::move(name), symbol);
}

void SymbolTable::take_symbols(SymbolTable&& other) {
  symbols_.merge(other.symbols_);
  exports_.merge(other.exports_);
  // Merging leaves behind the names that both tables have.
  for (auto& [bare, names] : other.exports_) exports_[bare].merge(names);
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
    symbols_.erase(found);
    const auto namesakes = exports_.find(std::string(SymbolName(name).bare));
    if (namesakes == exports_.end()) continue;
    namesakes->second.erase(name);
    if (namesakes->second.empty()) exports_.erase(namesakes);
  }
  for (auto& [name, symbol] : std::exchange(hidden_, {})) {
    if (symbol.owner != owner) define(std::move(name), symbol);
  }
}

std::optional<SymbolTable::Entry> SymbolTable::resolve(std::string_view import) const {
  if (const auto exact = find(std::string(import))) return exact;

  const SymbolName parts(import);
  const std::string bare(parts.bare);
  if (!parts.suffix.empty()) {
    const auto exported = find(fmt::format("{}${}", bare, parts.digits()));
    return exported ? exported : find(bare);
  }
  const std::string* first = nullptr;
  for (const SymbolTable* table = this; table != nullptr; table = table->base_) {
    const auto found = table->exports_.find(bare);
    if (found == table->exports_.end()) continue;
    const std::string& name = *found->second.begin();
    if (first == nullptr || name < *first) first = &name;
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
  if (base_ != nullptr)
    if (const auto earlier = base_->find(name)) return earlier;
  const auto found = symbols_.find(name);
  if (found == symbols_.end()) return std::nullopt;
  return Entry{found->first, &found->second};
}

}  // namespace ccs
