// The rules are those of AGS's engine: every script but a room publishes its exports, and the
// import "f^2" matches the export "f$2" or "f". Objects are all that is needed, so those of an
// earlier build do as well as new ones.
#include "ags/project/checks/import_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "ags/project/engine_names.h"
#include "ags/project/limits.h"
#include "ccscript/opcodes.h"
#include "support/diagnostics.h"
#include "support/nearest_name.h"
#include "support/symbol_name.h"

namespace ccs::project {
namespace {

// The first position in the code that uses the import, or the code's end.
std::size_t first_use(const Script& script, std::size_t import) {
  std::size_t first = script.code.size();
  for (std::size_t i = 0; i < script.fixups.size(); ++i) {
    const std::size_t position = script.fixups[i];
    if (script.fixuptypes[i] == FixupType::Import && position < first &&
        static_cast<std::size_t>(script.code[position]) == import) {
      first = position;
    }
  }
  return first;
}

class ImportChecker {
 public:
  explicit ImportChecker(const BuildPlan& plan) {
    for (std::size_t i = 0; i < plan.engine_header_count; ++i) {
      engine_.add_header(plan.headers[i].file.text);
    }
  }

  void add_exports(const Unit& unit, const Script& script) {
    auto& table = unit.kind == UnitKind::Room ? room_exports_ : exports_;
    for (const std::string& name : script.exports) {
      const SymbolName parts(name);
      table.emplace(parts.bare, Export{parts.digits(), &unit.script.file});
    }
  }

  void check(const Unit& unit, const Script& script, Diagnostics& warnings) {
    EngineNames room;
    if (unit.room_header) room.add_header(unit.room_header->text);
    for (std::size_t i = 0; i < script.imports.size(); ++i) {
      const std::string_view import = script.imports[i];
      const std::string_view name = SymbolName(import).bare;
      if (name.empty() || is_exported(import) || engine_.has(name) || room.has(name)) continue;
      if (!reported_.insert(import).second) continue;

      const bool is_detailed = warnings.size() < kMaxHints;
      Place place =
          is_detailed ? place_of_use(script, unit.script.file, i) : Place{unit.script.file.path};
      Diagnostic& warning = warnings.emplace_back(
          diagnose(Problem::UndefinedImport,
                   fmt::format("'{}' is imported, but nothing defines it, so the {} will not load",
                               name, unit.kind == UnitKind::Room ? "room" : "game"),
                   std::move(place)));
      if (is_detailed) warning.notes = hints(import);
    }
  }

 private:
  struct Export {
    std::string_view parameters;
    const SourceFile* source;
  };
  using Exports = std::multimap<std::string_view, Export>;

  bool is_exported(std::string_view import) const {
    const SymbolName parts(import);
    const std::string_view wanted = parts.digits();
    const auto [first, last] = exports_.equal_range(parts.bare);
    return std::any_of(first, last, [&](const auto& entry) {
      const std::string_view given = entry.second.parameters;
      return wanted.empty() || given.empty() || given == wanted;
    });
  }

  std::vector<Note> hints(std::string_view import) const {
    const std::string_view name = SymbolName(import).bare;
    if (const auto other = exports_.find(name); other != exports_.end()) {
      return {{"the function of that name here has a different number of parameters",
               {other->second.source->path}}};
    }
    if (const auto other = room_exports_.find(name); other != room_exports_.end()) {
      return {{"it is defined here, but other scripts cannot use what a room defines",
               {other->second.source->path}}};
    }
    std::vector<Note> notes;
    if (import == name && name.find("::") == std::string_view::npos) {
      notes.push_back({fmt::format(
          "if it is a variable, the script that defines it also needs 'export {};'", name)});
    }
    NearestName nearest(name);
    for (const auto& entry : exports_) nearest.consider(entry.first);
    if (!nearest.best().empty()) {
      notes.push_back({fmt::format("did you mean '{}'?", nearest.best())});
    }
    return notes;
  }

  EngineNames engine_;
  Exports exports_;
  Exports room_exports_;
  std::set<std::string_view> reported_;
};

}  // namespace

Place place_of_use(const Script& script, const SourceFile& source, std::size_t import) {
  Place place{source.path};
  const std::size_t use = first_use(script, import);
  if (use == script.code.size()) return place;
  for (std::size_t at = 0; at < use && is_opcode(script.code[at]);) {
    const auto opcode = static_cast<Opcode>(script.code[at]);
    if (opcode == Opcode::LineNum) place.line = static_cast<std::uint32_t>(script.code[at + 1]);
    at += info(opcode).length();
  }
  for (const Section& section : script.sections) {
    if (section.offset < use) place.file = section.name == source.name ? source.path : section.name;
  }
  return place;
}

Diagnostics check_imports(const GameCode& code) {
  ImportChecker checker(code.plan());
  for (const Module& module : code.modules()) {
    if (module.script != nullptr) {
      checker.add_exports(*module.unit, *module.script);
    } else if (module.is(UnitKind::Module) || module.is(UnitKind::GlobalScript)) {
      return {};  // It might define anything.
    }
  }
  Diagnostics warnings;
  for (const Module& module : code.modules()) {
    if (module.script != nullptr) checker.check(*module.unit, *module.script, warnings);
  }
  return warnings;
}

}  // namespace ccs::project
