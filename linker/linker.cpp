#include "linker/linker.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <unordered_set>
#include <utility>

#include "linker/call_graph.h"
#include "linker/imports.h"
#include "linker/local_offsets.h"
#include "support/diagnostics.h"

namespace ccs {
namespace {

// Globals are mostly zero, and a page that is never written takes no memory.
void drop_trailing_zeros(Script& script) {
  std::vector<std::uint8_t>& globals = script.globaldata;
  auto end = std::find_if(globals.rbegin(), globals.rend(), [](std::uint8_t byte) {
               return byte != 0;
             }).base();
  for (std::size_t i = 0; i < script.fixups.size(); ++i) {
    if (script.fixuptypes[i] != FixupType::DataData) continue;
    end =
        std::max(end, globals.begin() + static_cast<std::ptrdiff_t>(script.fixups[i]) + kWordSize);
  }
  globals = std::vector<std::uint8_t>(globals.begin(), end);
}

void fill_data(Module& module) {
  drop_trailing_zeros(module.script);
  module.initialise_globals(module.data.bytes.first(module.globals_size));
  std::ranges::copy(module.script.strings,
                    &module.data.bytes[module.literals_address - module.data.address]);
}

std::uint32_t patch_import(Module& module, const Fixup& fixup) {
  const std::uint32_t position = fixup.position;
  const Symbol& symbol = module.import_in(fixup.value).symbol;
  std::uint32_t mark = 0;
  if (fixup.is_called) {
    const bool is_script = symbol.kind == Symbol::Kind::ScriptFunction;
    module.code[position + 1] = number_of(is_script ? Opcode::CallAs : Opcode::CallExt);
  } else if (symbol.kind == Symbol::Kind::HostFunction) {
    mark = kHostFunctionMark;
  } else if (symbol.is_missing) {
    module.overwrite(position - 2, number_of(Opcode::CheckBounds));
    module.overwrite(position - 1, number_of(Register::AX));
  }
  const bool is_ags3 = module.script.version < kAgs4ObjectVersion;
  return mark | (is_ags3 ? symbol.ags3_value.value_or(symbol.value) : symbol.value);
}

}  // namespace

Linker::~Linker() {
  for (const std::unique_ptr<Module>& module : modules_) {
    if (module != nullptr && !module->data.bytes.empty()) program_.space_.free_data(module->data);
  }
}

void Linker::add(Script script, std::uint32_t index, std::optional<ModuleList> scope,
                 ModuleList batch) {
  Result<CodeMap> map = verify(script);
  if (!map) return errors_.push_back(map.diagnostics().front());
  if (script.sctoc) correct_local_offsets(script.sctoc->functions, script.sctoc->locals);

  modules_.push_back(std::make_unique<Module>(
      Module{std::move(script), *std::move(map), index, std::move(scope), std::move(batch)}));
  Module& module = *modules_.back();
  by_index_[index] = &module;
  module.code = std::exchange(module.script.code, {});
  list_functions(module);
  lay_out(module);
}

void Linker::list_functions(Module& module) {
  module.first_function = next_function_;
  module.bodies.reserve(module.map.functions.size());
  for (const FunctionBounds& bounds : module.map.functions) {
    module.bodies.push_back({bounds, FunctionId{next_function_++}, &module});
  }
  const Script& script = module.script;
  module.functions.reserve(script.exports.size());
  for (std::size_t i = 0; i < script.exports.size(); ++i) {
    if (export_kind(script.export_addr[i]) != ExportKind::Function) continue;
    const SymbolName name(script.exports[i]);
    const FunctionId id = module.function_at(export_offset(script.export_addr[i])).id;
    module.functions.emplace(name.bare, Module::ExportedFunction{id, name.arity()});
  }
}

void Linker::lay_out(Module& module) {
  // A zero byte after each part ends any text that lacks its NUL.
  const std::size_t literals_offset = module.script.globaldata.size() + 1;
  const auto size = static_cast<std::uint32_t>(literals_offset + module.script.strings.size() + 1);
  const std::optional<DataSpace::Block> data = program_.space_.allocate_data(size);
  if (!data) {
    return errors_.push_back(
        diagnose(Problem::ModuleTooLarge,
                 fmt::format("its {} bytes of globals and literals exceed the memory limit", size),
                 {.file = module.script.name}));
  }
  module.data = *data;
  module.globals_size = static_cast<std::uint32_t>(module.script.globaldata.size());
  module.literals_address = data->address + static_cast<std::uint32_t>(literals_offset);
}

Diagnostics Linker::link() {
  if (!errors_.empty() || modules_.empty()) return std::move(errors_);

  publish_exports();
  for (const auto& module : modules_) module->imports = find_imports(*module);
  if (replaces()) find_dependents();
  if (!errors_.empty()) return std::move(errors_);

  for (const auto& module : modules_) join_types(*module);
  if (!errors_.empty()) return std::move(errors_);

  for (const auto& module : modules_) {
    fill_data(*module);
    patch_code(*module);
  }
  return {};
}

// Null for a module that has been removed.
const Module* Linker::latest_version(std::uint32_t index) const {
  const auto found = by_index_.find(index);
  return found != by_index_.end() ? found->second : program_.modules_[index].get();
}

// The first definition of a name stays, so a new version must come where the old one did.
void Linker::publish_exports() {
  const auto publish = [&](const Module* module) {
    if (module != nullptr && !module->scope) module->publish_exports(public_symbols_);
  };
  if (replaces()) {
    public_symbols_ = SymbolTable(&program_.host_symbols_);
    for (std::uint32_t i = 0; i < program_.modules_.size(); ++i) publish(latest_version(i));
  } else {
    public_symbols_ = SymbolTable(&program_.public_symbols_);
    std::size_t count = 0;
    for (const auto& module : modules_) count += module->scope ? 0 : module->script.exports.size();
    public_symbols_.reserve(count);
    for (const auto& module : modules_) publish(module.get());
  }
}

SymbolTable Linker::symbols_for(const Module& module, bool only_imported) const {
  SymbolTable symbols(&public_symbols_);
  if (!module.scope) return symbols;
  std::unordered_set<std::string_view> imported;
  for (const std::string& name : module.script.imports) imported.insert(SymbolName(name).bare);
  for (const ModuleList* indices : {&module.batch, &*module.scope}) {
    for (const std::uint32_t index : *indices) {
      const Module* seen = latest_version(index);
      for (std::size_t i = 0; seen != nullptr && i < seen->script.exports.size(); ++i) {
        if (!only_imported || imported.contains(SymbolName(seen->script.exports[i]).bare))
          seen->publish_export(i, symbols);
      }
    }
  }
  return symbols;
}

std::vector<Module::Import> Linker::find_imports(const Module& module) {
  const std::size_t earlier_errors = errors_.size();
  SymbolTable symbols = symbols_for(module, true);
  ResolvedImports resolved = resolve_imports(module, symbols, program_.missing_function_, errors_);
  // A hint may name any export.
  if (module.scope && errors_.size() != earlier_errors) {
    errors_.resize(earlier_errors);
    symbols = symbols_for(module, false);
    resolved = resolve_imports(module, symbols, program_.missing_function_, errors_);
  }
  std::vector<Module::Import> imports;
  imports.reserve(resolved.size() -
                  static_cast<std::size_t>(std::ranges::count_if(resolved, std::logical_not())));
  for (std::uint32_t slot = 0; slot < resolved.size(); ++slot) {
    if (const auto& entry = resolved[slot]) {
      imports.push_back(
          {slot, module.script.imports[slot], std::string(entry->name), *entry->symbol});
    }
  }
  return imports;
}

void Linker::find_dependents() {
  const auto is_outdated = [&](const Module::Import& import) {
    return import.symbol.owner != nullptr && by_index_.contains(import.symbol.owner->index);
  };
  for (const auto& module : program_.modules_) {
    if (module == nullptr || by_index_.contains(module->index) ||
        std::ranges::none_of(module->imports, is_outdated)) {
      continue;
    }
    std::vector<Module::Import> imports = find_imports(*module);
    if (imports.size() != module->imports.size()) continue;  // That has been reported.
    // What was defined since the module was linked does not take the place of what it has.
    for (std::size_t i = 0; i < imports.size(); ++i) {
      if (!is_outdated(module->imports[i])) imports[i] = module->imports[i];
    }
    dependents_.push_back({module.get(), std::move(imports)});
  }
}

void Linker::join_types(Module& module) {
  const Script& script = module.script;
  if (module.map.typed.empty()) return;
  try {
    if (!script.rtti) refuse_rtti("the code names a type, but the block is missing");
    ModuleTypes types(program_.types_, *script.rtti);
    for (const std::uint32_t position : module.map.typed) {
      const Opcode opcode = Instruction(module.code, position).opcode();
      const std::uint32_t operand = position + (opcode == Opcode::DynamicCast ? 1 : 2);
      const auto id = static_cast<std::uint32_t>(module.code[operand]);
      module.overwrite(
          operand, static_cast<std::int32_t>(opcode == Opcode::DynamicCast ? types.cast_target(id)
                                             : opcode == Opcode::NewArray2 ? types.array_of(id)
                                                                           : types.object_of(id)));
    }
  } catch (const Error& error) {
    errors_.push_back(error.diagnostics().front());
    errors_.back().place.file = script.name;
  }
}

void Linker::patch_code(Module& module) {
  for (const Fixup& fixup : module.map.fixups.all) {
    std::uint32_t value = fixup.value;
    switch (fixup.type) {
      case FixupType::GlobalData: value += module.data.address; break;
      case FixupType::Function: value = number_of(module.function_at(value).id); break;
      case FixupType::String: value += module.literals_address; break;
      case FixupType::Import: value = patch_import(module, fixup); break;
      case FixupType::Stack:
        program_.addresses_whole_stack_ = true;
        value += program_.space_.stack_base();
        break;
      default: continue;
    }
    module.code[fixup.position] = static_cast<std::int32_t>(value);
  }
}

void Linker::commit() {
  if (modules_.empty()) return;
  const bool replaces = this->replaces();
  const std::size_t old_count = program_.modules_.size();
  program_.functions_.resize(next_function_);
  if (!replaces) program_.modules_.resize(old_count + modules_.size());
  for (std::unique_ptr<Module>& module : modules_) {
    for (const Function& function : module->bodies) program_.functions_[function.id] = &function;
    std::unique_ptr<Module>& place = program_.modules_[module->index];
    if (replaces) program_.remove_module(place);
    place = std::move(module);
  }
  for (Dependent& dependent : dependents_) {
    dependent.module->imports = std::move(dependent.imports);
    patch_code(*dependent.module);
  }
  if (replaces) {
    program_.public_symbols_ = std::move(public_symbols_);
  } else {
    program_.public_symbols_.take_symbols(std::move(public_symbols_));
  }

  // Earlier modules cannot call new ones, but any module may call a replacement.
  std::vector<Module*> affected;
  for (std::size_t i = replaces ? 0 : old_count; i < program_.modules_.size(); ++i) {
    if (program_.modules_[i] != nullptr) affected.push_back(program_.modules_[i].get());
  }
  for (const Module* module : affected) {
    for (const Module::Import& import : module->imports) {
      if (const Module* owner = import.symbol.owner)
        program_.modules_[owner->index]->is_imported = true;
    }
  }
  analyse_calls(affected, program_);
}

}  // namespace ccs
