#include "linker/imports.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/diagnostics.h"
#include "support/wording.h"

namespace ccs {
namespace {

// Each hint searches the whole symbol table, so an object with any number of bad imports would
// take quadratic time.
constexpr std::size_t kMostHints = 50;

constexpr Symbol kMissingVariable{.kind = Symbol::Kind::Variable, .value = 0, .is_missing = true};

std::string describe(Arity arity) {
  return count_of(arity.parameters, "parameter") + (arity.is_variadic ? " and '...'" : "");
}

std::string owner_of(const Symbol& symbol) {
  return symbol.owner != nullptr ? symbol.owner->script.name : "the host";
}

// No variable has a count of parameters, or is a member.
bool names_function(std::string_view import) {
  return std::ranges::any_of(import, [](char c) { return c == '^' || c == ':'; });
}

// AGS's compilers up to 3.6.1 count the parameters of methods only, and their objects may disagree
// with the functions that they call. Ours leaves out just the counts that AGS's engines of that
// time cannot read, so its calls are held to the same rules as if the counts were there. Only AGS's
// leave empty slots for unused imports.
bool counts_parameters(const Script& script) {
  return script.sctoc || std::ranges::count(script.imports, "") == 0 ||
         std::ranges::any_of(script.imports, [](std::string_view import) {
           return names_function(import) && import.find(':') == std::string_view::npos;
         });
}

class ImportResolver {
 public:
  ImportResolver(const Module& module, const SymbolTable& symbols,
                 const std::optional<Symbol>& missing_function, Diagnostics& errors)
      : script_(module.script),
        map_(module.map),
        symbols_(symbols),
        missing_function_(missing_function),
        errors_(errors) {}

  ResolvedImports run() && {
    resolved_.reserve(script_.imports.size());
    slots_.reserve(script_.imports.size());
    for (const std::string& name : script_.imports) {
      resolved_.push_back(name.empty() ? std::nullopt : symbols_.resolve(name));
      slots_.push_back({names_function(name)});
    }

    for (const CallSite& call : map_.calls)
      if (call.is_far && lacks_count(call.target)) supply_count(call.target, call);
    for (const Fixup& fixup : map_.fixups.all)
      if (fixup.type == FixupType::Import) check_use(fixup.value, fixup.position, fixup.is_called);
    for (const CallSite& call : map_.calls)
      if (call.is_far) check_arguments(call.target, call);
    // As in AGS, even an import that no code refers to has to exist.
    for (std::size_t slot = 0; slot < resolved_.size() && !missing_function_; ++slot) {
      if (!resolved_[slot] && !slots_[slot].is_reported && !script_.imports[slot].empty()) {
        report_unresolved(slot, {.file = script_.name}, slots_[slot].names_function);
      }
    }
    return std::move(resolved_);
  }

 private:
  struct Slot {
    bool names_function;
    bool is_reported = false;
  };

  std::string_view name_of(std::size_t slot) const {
    return SymbolName(script_.imports[slot]).bare;
  }
  Place place_of(std::uint32_t position) const { return place_at(script_, map_.lines, position); }

  bool lacks_count(std::size_t slot) const {
    return counts_parameters_ && !slots_[slot].names_function;
  }

  // Finds what the count would have found: a script's function in place of the host's, or the right
  // one among namesakes.
  void supply_count(std::size_t slot, const CallSite& call) {
    if (!resolved_[slot]) return;
    const Symbol& found = *resolved_[slot]->symbol;
    if (SymbolName(resolved_[slot]->name).arity().value_or(Arity()).is_variadic) return;
    const bool is_variadic = found.kind == Symbol::Kind::HostFunction && found.arity.is_variadic;
    const Arity arity = is_variadic ? found.arity : Arity{call.far_arguments};
    if (const auto counted = symbols_.resolve(counted_import(name_of(slot), arity))) {
      resolved_[slot] = counted;
    }
  }

  void check_use(std::size_t slot, std::uint32_t position, bool is_called) {
    if (slots_[slot].is_reported) return;
    const bool wants_function = is_called || slots_[slot].names_function;
    auto& entry = resolved_[slot];
    // A stand-in with the wrong number of parameters is a mistake, and not missing.
    if (!entry && missing_function_ && !symbols_.resolve(name_of(slot))) {
      entry = {"nothing", wants_function ? &*missing_function_ : &kMissingVariable};
    }
    if (!entry) return report_unresolved(slot, place_of(position), wants_function);

    const bool is_variable = entry->symbol->kind == Symbol::Kind::Variable;
    if (is_variable != wants_function) return;
    report(slot, Problem::MismatchedImport, place_of(position),
           fmt::format("'{}' is used as a {}, but {} defines it as a {}", name_of(slot),
                       is_variable ? "function" : "variable", owner_of(*entry->symbol),
                       is_variable ? "variable" : "function"));
  }

  // Host functions trust these checks, and do not count their arguments again.
  void check_arguments(std::size_t slot, const CallSite& call) {
    const auto& entry = resolved_[slot];
    if (!entry) return;
    const Symbol& symbol = *entry->symbol;
    const std::optional<Arity> arity = symbol.kind == Symbol::Kind::HostFunction ? symbol.arity
                                       : lacks_count(slot) ? SymbolName(entry->name).arity()
                                                           : std::nullopt;
    if (arity && !arity->accepts(call.far_arguments)) {
      report(slot, Problem::MismatchedImport, place_of(call.position),
             fmt::format("'{}' is called with {}, but {} defines it with {}", name_of(slot),
                         count_of(call.far_arguments, "argument"), owner_of(symbol),
                         describe(*arity)));
    } else if (symbol.is_method && !call.has_object) {
      report(slot, Problem::MismatchedImport, place_of(call.position),
             fmt::format("'{}' is called without an object, but the host defines it as a method",
                         name_of(slot)));
    }
  }

  void report_unresolved(std::size_t slot, Place place, bool is_function) {
    const SymbolName wanted(script_.imports[slot]);
    const bool may_hint = errors_.size() < kMostHints;
    const auto namesake = may_hint ? symbols_.find_namesake(wanted.bare) : std::nullopt;
    if (namesake) {
      const std::optional<Arity> imported = wanted.arity();
      const std::optional<Arity> defined = SymbolName(namesake->name).arity();
      return report(slot, Problem::MismatchedImport, std::move(place),
                    fmt::format("'{}' is imported {}, but {} defines it with {}", wanted.bare,
                                imported ? "with " + describe(*imported) : "as a variable",
                                owner_of(*namesake->symbol), describe(defined.value_or(Arity()))));
    }

    report(slot, Problem::UnresolvedImport, std::move(place),
           fmt::format("{} imports '{}', but neither a module nor the host defines it",
                       script_.name, wanted.bare));
    std::vector<Note>& notes = errors_.back().notes;
    if (const std::string nearest = may_hint ? symbols_.nearest_name(wanted.bare) : "";
        !nearest.empty()) {
      notes.push_back({fmt::format("did you mean '{}'?", nearest)});
    }
    if (!is_function) {
      notes.push_back(
          {fmt::format("other modules see a variable only after 'export {};'", wanted.bare)});
    }
  }

  void report(std::size_t slot, Problem error, Place place, std::string message) {
    const bool names_object = place.file == script_.name || error == Problem::UnresolvedImport;
    errors_.push_back(diagnose(error, std::move(message), std::move(place)));
    if (!names_object) errors_.back().notes.push_back({"the import is in " + script_.name});
    resolved_[slot].reset();
    slots_[slot].is_reported = true;
  }

  const Script& script_;
  const CodeMap& map_;
  const SymbolTable& symbols_;
  const std::optional<Symbol>& missing_function_;
  Diagnostics& errors_;
  const bool counts_parameters_ = counts_parameters(script_);
  ResolvedImports resolved_;
  std::vector<Slot> slots_;
};

}  // namespace

ResolvedImports resolve_imports(const Module& module, const SymbolTable& symbols,
                                const std::optional<Symbol>& missing_function,
                                Diagnostics& errors) {
  return ImportResolver(module, symbols, missing_function, errors).run();
}

std::string counted_import(std::string_view bare, Arity arity) {
  return fmt::format("{}^{}", bare,
                     arity.parameters + (arity.is_variadic ? Arity::kVariadicMark : 0));
}

}  // namespace ccs
