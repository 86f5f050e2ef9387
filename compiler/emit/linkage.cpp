#include "compiler/emit/linkage.h"

#include <algorithm>
#include <utility>

#include "compiler/emit/foreign_types.h"
#include "support/symbol_name.h"

namespace ccs::compiler {
namespace {

// "T::f", then '^' for an import or '$' for an export, then the count of parameters. Each variant
// of a method has one more '_' after its name than the one before it.
std::string link_name(const Function& function, char separator) {
  std::string name = full_name(function, "::");
  if (function.has_bare_link_name) return name;
  for (const Function* variant = function.earlier_variant; variant != nullptr;
       variant = variant->earlier_variant) {
    name += '_';
  }
  name += separator;
  return name += std::to_string(function.parameters.size() +
                                (function.is_variadic ? Arity::kVariadicMark : 0));
}

// AGS's engines up to 3.6.1, and ScummVM, drop a count only if it has one or two digits and follows
// more than one character. Methods keep theirs, as those engines register them with it.
bool needs_bare_name(const Function& function) {
  return function.owner == nullptr && (function.is_variadic || function.name.size() == 1);
}

std::string suffix_of(const Unit& input) { return fmt::format("#{}", input.console->serial); }

}  // namespace

// Says which earlier input at a console defines the symbol, if any does. An `import` that was typed
// after the definition is a new symbol, and so is found by its name.
template <typename T>
std::string Linkage::console_suffix(const T& symbol) const {
  if (!units_.back()->console) return {};
  const auto& definers = units_.back()->previous->definers;
  const Definer* found = definers.find(Definer::Key::of(symbol.id));
  if (found == nullptr && symbol.owner == nullptr)
    found = definers.find(Definer::Key::of_name(symbol));
  return found != nullptr ? suffix_of(*found->unit) : std::string();
}

Linkage::Linkage(Script& script, std::span<const Unit* const> units, bool for_plugin)
    : script_(script), units_(units), for_plugin_(for_plugin) {
  script.globaldata.resize(units.back()->totals.globals_size);
  for (const Unit* unit : units) {
    for (const Global* variable : unit->globals) slot(variable->id) = {variable->offset, true};
    for (const checked::FunctionBody& body : unit->functions)
      slot(body.function->id).is_defined = true;
    for (const auto& [offset, bytes] : unit->initial_bytes) {
      std::ranges::copy(bytes, script.globaldata.data() + offset);
    }
  }
}

std::optional<std::uint32_t> Linkage::offset_of(const Global& variable) const {
  const Slot found = slot(variable.id);
  return found.is_defined ? std::optional(found.place) : std::nullopt;
}

std::uint32_t Linkage::import_index(const Global& variable) {
  Slot& found = slot(variable.id);
  if (found.place == kUnplaced) {
    found.place = to_u32(script_.imports.size());
    script_.imports.push_back(std::string(variable.name) + console_suffix(variable));
    imported_variables_.push_back(&variable);
  }
  return found.place;
}

std::uint32_t Linkage::import_index(const Function& function) {
  Slot& found = slot(function.id);
  if (found.place == kUnplaced) {
    found.place = to_u32(script_.imports.size());
    const bool is_bare = script_.version == kAgs3ObjectVersion && !units_.back()->console &&
                         !for_plugin_ && needs_bare_name(function);
    script_.imports.push_back(is_bare ? std::string(function.name) : counted_import(function));
  }
  return found.place;
}

std::uint32_t Linkage::import_index(const std::string& name) {
  const auto [entry, is_new] = named_imports_.try_emplace(name, to_u32(script_.imports.size()));
  if (is_new) script_.imports.push_back(name);
  return entry->second;
}

void Linkage::keep_count(const Function& function) {
  if (!defines(function)) script_.imports[import_index(function)] = counted_import(function);
}

std::string Linkage::counted_import(const Function& function) const {
  return link_name(function, '^') + console_suffix(function) +
         (for_plugin_ ? ' ' + signature_of(function) : "");
}

std::uint32_t Linkage::literal_offset(std::string_view text) {
  const auto [entry, is_new] = literals_.try_emplace(text, to_u32(script_.strings.size()));
  if (is_new) script_.strings.append(text).push_back('\0');
  return entry->second;
}

void Linkage::add_export(SymbolId id, ExportKind kind, std::string name) {
  Slot& found = slot(id);
  if (!found.is_defined || std::exchange(found.is_exported, true)) return;
  script_.exports.push_back(std::move(name));
  script_.export_addr.push_back(export_address(kind, found.place));
}

void Linkage::add_export(const Function& function, const std::string& suffix) {
  add_export(function.id, ExportKind::Function, link_name(function, '$') + suffix);
}

void Linkage::export_console_input(const Unit& input) {
  const std::string suffix = suffix_of(input);
  for (const Global* variable : input.globals) {
    add_export(variable->id, ExportKind::Data, std::string(variable->name) + suffix);
  }
  for (const checked::FunctionBody& body : input.functions) add_export(*body.function, suffix);
}

void Linkage::finish(bool export_all) {
  for (std::size_t i = 0; i < script_.fixups.size(); ++i) {
    if (script_.fixuptypes[i] != FixupType::Function) continue;
    std::int32_t& word = script_.code[script_.fixups[i]];
    word = static_cast<std::int32_t>(slot(static_cast<SymbolId>(word)).place);
  }
  if (units_.back()->console) return export_console_input(*units_.back());
  for (const Unit* unit : units_) {
    for (const Symbol* symbol : unit->exports) {
      if (const auto* variable = symbol->as<Global>()) {
        add_export(variable->id, ExportKind::Data, std::string(variable->name));
      } else {
        add_export(*symbol->as<Function>());
      }
    }
    if (!export_all) continue;
    for (const checked::FunctionBody& body : unit->functions) add_export(*body.function);
  }
}

}  // namespace ccs::compiler
