#include "ags/project/vm/stubs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "ags/bundle/stub_protocol.h"
#include "ags/project/checks/callbacks.h"
#include "ags/project/checks/data_comparison.h"
#include "ags/project/vm/stub_source.h"
#include "ccscript/object_file.h"
#include "support/diagnostics.h"
#include "support/os/file_names.h"
#include "support/os/paths.h"
#include "support/script_records.h"
#include "support/symbol_name.h"

namespace ccs::project {
namespace {

using Functions = std::map<std::string, StubFunction>;

// An empty one of these does the same as none, so a game that reloads can have them in advance.
// Each has as many parameters as AGS's engine passes.
constexpr auto kHarmless =
    std::to_array<std::pair<const char*, std::size_t>>({{"repeatedly_execute", 0},
                                                        {"repeatedly_execute_always", 0},
                                                        {"late_repeatedly_execute_always", 0},
                                                        {"on_key_press", 2},
                                                        {"on_mouse_click", 3},
                                                        {"on_event", 5},
                                                        {"on_text_input", 1}});
constexpr std::size_t kSpareSlots = 8;

std::string word_for_parameter(const Rtti& rtti, const ScriptToc::Parameter& parameter) {
  const Rtti::Type* type = find_type(rtti, parameter.type_id);
  if (type == nullptr) return "int";
  const std::string_view name = rtti.names.at(type->name);
  if (name == "String" || name == "string") return "String";
  if ((type->flags & Rtti::Type::kManaged) == 0) return "int";
  std::string word = '*' + std::string(name);
  while ((type = find_type(rtti, type->parent_id)) != nullptr) {
    if (rtti.names.at(type->name) != "Anything") (word += ':') += rtti.names.at(type->name);
  }
  return word;
}

// Those that AGS's engine could call.
Functions functions_of(const Script& script) {
  std::map<std::uint32_t, const ScriptToc::Function*> declarations;
  for (const ScriptToc::Function& function : script.sctoc->functions)
    declarations[function.scope_begin] = &function;
  Functions functions;
  for (std::size_t i = 0; i < script.exports.size(); ++i) {
    const std::string_view name = SymbolName(script.exports[i]).bare;
    if (export_kind(script.export_addr[i]) != ExportKind::Function ||
        name.find(':') != std::string_view::npos)
      continue;
    StubFunction& function = functions[std::string(name)] = {bundle::script_key(script.name), {}};
    const auto declared = declarations.find(export_offset(script.export_addr[i]));
    if (declared == declarations.end()) {
      // The build has supplied it, as it does dialog_request.
      function.types.assign(SymbolName(script.exports[i]).arity()->parameters, "int");
      continue;
    }
    for (const auto& parameter : parameters_of(*script.sctoc, *declared->second))
      function.types.push_back(word_for_parameter(*script.rtti, parameter));
  }
  return functions;
}

bool is_predefined(std::string_view name) {
  return std::ranges::count(predefined_functions(), name, &Predefined::name) != 0;
}

void add_harmless(Stub& stub, const std::string& script) {
  for (const auto& [name, count] : kHarmless) stub.functions[name] = {script, {count, "int"}};
}

class StubPlanner {
 public:
  StubPlanner(const BuildPlan& plan, std::span<const Script> scripts, const BuildOptions& options)
      : plan_(plan),
        scripts_(scripts),
        packed_(options.packed_game->data),
        reloads_(options.vm->reloads) {
    for (const Script& script : scripts) functions_.push_back(functions_of(script));
  }

  std::vector<GameFile> make(bool uses_system, std::string package_to_run) && {
    add_slots();
    Stub global{
        .serves = true, .serves_system = uses_system, .package_to_run = std::move(package_to_run)};
    Stub dialogs;
    for (std::size_t i = 0; i < scripts_.size(); ++i) {
      const Unit& unit = plan_.units[i];
      if (unit.kind == UnitKind::Dialogs) dialogs.functions = functions_[i];
      if (unit.kind == UnitKind::GlobalScript) global.functions = own_functions(i).functions;
      if (unit.kind == UnitKind::Room) add(unit.object, own_functions(i));
    }
    add_handlers(global);
    add("GlobalScript.o", global);
    // Even without dialogs, as the packed script would not link.
    for (const char* name : {"DialogScripts.o", "__DialogScripts.o"}) add(name, dialogs);
    return std::move(files_);
  }

 private:
  void add(std::string name, const Stub& stub) {
    // AGS's engine shows this where a script's name would be, above every error.
    const SourceFile source{"ccscript's VM", source_of(stub)};
    files_.push_back({std::move(name), write_object(*compiler_.compile(source))});
  }

  // A plugin can call any function of the global script. Without one, a new function needs no stub.
  Stub own_functions(std::size_t index) const {
    const std::string key = bundle::script_key(scripts_[index].name);
    Stub stub{functions_[index]};
    if (plan_.units[index].kind == UnitKind::Room) {
      stub.room = key;
    } else if (packed_.plugins.empty()) {
      std::erase_if(stub.functions, [](const auto& entry) { return !is_predefined(entry.first); });
    }
    if (reloads_) add_harmless(stub, key);
    return stub;
  }

  void add_slots() {
    std::vector<Stub> slots(bundle::kSlots);
    for (const std::string_view name : {bundle::kStartFunction, bundle::kFrameFunction}) {
      slots.front().functions[std::string(name)] = {};
    }
    std::size_t used = 0;
    for (const Predefined& predefined : predefined_functions())
      used = std::max(used, fill(slots, predefined));
    std::string list;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      // In steps, so that a new function seldom changes the stubs.
      if (reloads_ && i < (used / kSpareSlots + 2) * kSpareSlots) add_harmless(slots[i], "");
      for (auto& [name, function] : slots[i].functions) function.script = fmt::format("#{}", i);
      add(fmt::format("{}{}.o", bundle::kFolder, i + 1), slots[i]);
      list += files_.back().name + '\n';
    }
    files_.push_back({"ScriptModules.lst", std::move(list)});
  }

  // Returns how many slots have the function.
  std::size_t fill(std::vector<Stub>& slots, const Predefined& predefined) const {
    using enum Predefined::Scripts;
    const std::string name(predefined.name);
    std::size_t count = 0;
    for (std::size_t i = 0;
         i < scripts_.size() && predefined.scripts != Global && predefined.scripts != Rooms; ++i) {
      const auto found = functions_[i].find(name);
      if (plan_.units[i].kind != UnitKind::Module || found == functions_[i].end()) continue;
      if (count == slots.size()) {
        throw_error(Problem::NotInVm,
                    fmt::format("at most {} modules can have the function '{}'", count, name),
                    plan_.units[i].script.file.path);
      }
      slots[count++].functions[name] = found->second;
    }
    return count;
  }

  // The patched data sends them all to the global script.
  void add_handlers(Stub& global) const {
    std::map<std::string, std::size_t> owners;
    for (const Element& element : elements_of(packed_)) {
      const std::size_t owner = script_called(element.script);
      for (const auto& [event, name] : element.handlers) {
        if (owner == scripts_.size() || !functions_[owner].contains(name)) continue;
        if (const std::size_t first = owners.emplace(name, owner).first->second; first != owner) {
          throw_error(Problem::NotInVm,
                      fmt::format("{} also has an event handler called '{}'; rename one of the two",
                                  scripts_[first].name, name),
                      plan_.units[owner].script.file.path);
        }
        global.functions[name] = functions_[owner].at(name);
      }
    }
  }

  // As in AGS's engine, the global script stands in for a module that is not there.
  std::size_t script_called(const std::string& file) const {
    const auto index_of = [&](const std::string& name) {
      const auto found = std::ranges::find(
          scripts_, folded(name), [](const Script& script) { return folded(script.name); });
      return static_cast<std::size_t>(found - scripts_.begin());
    };
    const std::size_t named =
        file.empty() ? scripts_.size() : index_of(std::string(file_name(file)));
    return named != scripts_.size() ? named : index_of("GlobalScript.asc");
  }

  const BuildPlan& plan_;
  std::span<const Script> scripts_;
  const GameData& packed_;
  bool reloads_;
  std::vector<Functions> functions_;  // Of each script.
  Compiler compiler_{{.dialect = Dialect::Ags3, .standard_headers = false, .line_numbers = false}};
  std::vector<GameFile> files_;
};

}  // namespace

std::vector<GameFile> make_stubs(const BuildPlan& plan, std::span<const Script> scripts,
                                 const bundle::Bundle& game, const BuildOptions& options) {
  const auto uses = [&](std::string_view start) {
    return std::ranges::any_of(game.imports, [&](const bundle::BundledImport& import) {
      return import.text.starts_with(start);
    });
  };
  // A reload cannot change the stubs. Only the engines of AGS 3 have `system`.
  const bool may_use_system =
      options.vm->reloads && !scripts.empty() && scripts.front().version != kAgs4ObjectVersion;
  return StubPlanner(plan, scripts, options)
      .make(uses("system.") || may_use_system,
            uses("RunAGSGame") || options.vm->reloads ? game.package : "");
}

}  // namespace ccs::project
