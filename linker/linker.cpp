// Adds a batch of scripts to a program. All of them publish their exports before any import is
// resolved, so they can depend on each other in a circle.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "linker/imports.h"
#include "linker/link_error.h"
#include "linker/program.h"
#include "linker/recursion.h"

namespace ccs {

class Linker {
 public:
  explicit Linker(Program& program)
      : program_(program),
        symbols_(&program.symbols_),
        first_function_(static_cast<std::uint32_t>(program.functions_.size())) {}
  Linker(const Linker&) = delete;
  Linker& operator=(const Linker&) = delete;

  // Gives back the memory of the modules that did not make it into the program.
  ~Linker() {
    for (const Unit& unit : units_) {
      if (unit.module && !unit.module->data.bytes.empty()) {
        program_.space_.free_data(unit.module->data);
      }
    }
  }

  Diagnostics link(std::vector<Script> scripts) {
    for (Script& script : scripts) load(std::move(script));
    if (!errors_.empty()) return std::move(errors_);

    for (Unit& unit : units_) publish_exports(unit);
    for (Unit& unit : units_) {
      unit.imports = resolve_imports(unit.module->script, unit.map, symbols_, errors_);
    }
    if (!errors_.empty()) return std::move(errors_);

    for (Unit& unit : units_) join_types(unit);
    if (!errors_.empty()) return std::move(errors_);

    for (Unit& unit : units_) {
      fill_data(*unit.module);
      patch_code(unit);
      record_imports(unit);
    }
    commit();
    return {};
  }

 private:
  struct Unit {
    std::unique_ptr<Module> module;
    CodeMap map;
    std::uint32_t first_function;
    ResolvedImports imports{};

    std::uint32_t function_at(std::uint32_t entry) const {
      return first_function + map.function_at(entry);
    }
  };

  void load(Script script) {
    Result<CodeMap> map = verify(script);
    if (!map) return errors_.push_back(map.diagnostics().front());

    const std::uint32_t first_function = first_function_ + function_count_;
    function_count_ += static_cast<std::uint32_t>(map->functions.size());
    units_.push_back(
        {std::make_unique<Module>(Module{std::move(script)}), *std::move(map), first_function});
    lay_out(*units_.back().module);
  }

  void lay_out(Module& module) {
    // A zero byte after each part ends any text that lacks its NUL.
    const std::size_t literals_offset = module.script.globaldata.size() + 1;
    const auto size =
        static_cast<std::uint32_t>(literals_offset + module.script.strings.size() + 1);
    const std::optional<DataSpace::Block> data = program_.space_.allocate_data(size);
    if (!data) {
      return errors_.push_back(link_error(
          LinkError::ModuleTooLarge, {.file = module.script.name},
          fmt::format("its {} bytes of globals and literals exceed the memory limit", size)));
    }
    module.data = *data;
    module.globals_size = static_cast<std::uint32_t>(module.script.globaldata.size());
    module.literals_address = data->address + static_cast<std::uint32_t>(literals_offset);
  }

  void publish_exports(const Unit& unit) {
    Module& module = *unit.module;
    for (std::size_t i = 0; i < module.script.exports.size(); ++i) {
      const std::string& name = module.script.exports[i];
      const std::uint32_t offset = export_offset(module.script.export_addr[i]);
      if (export_kind(module.script.export_addr[i]) == ExportKind::Data) {
        symbols_.define(name, {Symbol::Kind::Variable, module.data.address + offset, &module});
        continue;
      }
      const std::uint32_t function = unit.function_at(offset);
      const SymbolName parts(name);
      symbols_.define(name, {Symbol::Kind::ScriptFunction, function, &module});
      module.functions.emplace(parts.bare,
                               Module::ExportedFunction{FunctionId{function}, parts.arity()});
    }
  }

  void join_types(Unit& unit) {
    Script& script = unit.module->script;
    if (unit.map.typed.empty()) return;
    try {
      if (!script.rtti) throw InvalidRtti{"the code names a type, but the block is missing"};
      ModuleTypes types(program_.types_, *script.rtti);
      for (const std::uint32_t position : unit.map.typed) {
        const Opcode opcode = Instruction(script.code, position).opcode();
        std::int32_t& operand = script.code[position + (opcode == Opcode::DynamicCast ? 1 : 2)];
        const auto id = static_cast<std::uint32_t>(operand);
        operand = static_cast<std::int32_t>(opcode == Opcode::DynamicCast ? types.cast_target(id)
                                            : opcode == Opcode::NewArray2 ? types.array_of(id)
                                                                          : types.object_of(id));
      }
    } catch (const InvalidRtti& invalid) {
      errors_.push_back(link_error(LinkError::InvalidRtti, {.file = script.name},
                                   "invalid rtti: " + invalid.reason));
    }
  }

  static void fill_data(Module& module) {
    const Script& script = module.script;
    const std::span<std::uint8_t> data = module.data.bytes;
    // Globals are mostly zero, and a page that is never written takes no memory.
    const auto last_set = std::find_if(script.globaldata.rbegin(), script.globaldata.rend(),
                                       [](std::uint8_t byte) { return byte != 0; });
    std::copy(script.globaldata.begin(), last_set.base(), data.begin());
    std::ranges::copy(script.strings, &data[module.literals_address - module.data.address]);

    for (std::size_t i = 0; i < script.fixups.size(); ++i) {
      if (script.fixuptypes[i] != FixupType::DataData) continue;
      std::uint32_t address = 0;
      std::memcpy(&address, &script.globaldata[script.fixups[i]], sizeof address);
      address += module.data.address;
      std::memcpy(&data[script.fixups[i]], &address, sizeof address);
    }
  }

  void patch_code(Unit& unit) {
    std::vector<std::int32_t>& code = unit.module->script.code;
    std::vector<FixupType>& pending = unit.map.fixups;
    for (const std::uint32_t position : unit.module->script.fixups) {
      // The list may name a word twice, and has the fixups of the globals too.
      if (position >= pending.size() || pending[position] == FixupType::None) continue;
      code[position] = static_cast<std::int32_t>(fixed_up(unit, position));
      pending[position] = FixupType::None;
    }
  }

  std::uint32_t fixed_up(Unit& unit, std::uint32_t position) {
    Module& module = *unit.module;
    const auto value = static_cast<std::uint32_t>(module.script.code[position]);
    switch (unit.map.fixups[position]) {
      case FixupType::GlobalData: return module.data.address + value;
      case FixupType::Function: return unit.function_at(value);
      case FixupType::String: return module.literals_address + value;
      case FixupType::Stack:
        program_.addresses_whole_stack_ = true;
        return program_.space_.stack_base() + value;
      default: break;
    }
    const Symbol& symbol = *unit.imports[value].value().symbol;
    if (symbol.kind == Symbol::Kind::ScriptFunction) {
      module.script.code[position + 1] = number_of(Opcode::CallAs);
    }
    const bool is_ags3 = module.script.version < kAgs4ObjectVersion;
    return is_ags3 ? symbol.ags3_value.value_or(symbol.value) : symbol.value;
  }

  static void record_imports(Unit& unit) {
    Module& module = *unit.module;
    for (std::size_t slot = 0; slot < unit.imports.size(); ++slot) {
      if (const auto& entry = unit.imports[slot]) {
        module.imports.push_back(
            {module.script.imports[slot], std::string(entry->name), *entry->symbol});
      }
    }
  }

  // Earlier modules cannot call the new ones, so they are in no circle with them.
  std::vector<std::uint32_t> group_new_functions() const {
    std::vector<std::vector<std::uint32_t>> callees(function_count_);
    for (const Unit& unit : units_) {
      for (const CallSite& site : unit.map.calls) {
        const Instruction call(unit.module->script.code, site.position);
        if (call.opcode() == Opcode::CallExt || call.callee() < first_function_) continue;
        callees[unit.first_function + site.caller - first_function_].push_back(call.callee() -
                                                                               first_function_);
      }
    }
    return find_recursion_groups(callees);
  }

  void commit() {
    const std::vector<std::uint32_t> groups = group_new_functions();
    for (Unit& unit : units_) {
      for (const FunctionBounds& bounds : unit.map.functions) {
        const FunctionId id = program_.functions_.next_id();
        const std::uint32_t group = first_function_ + groups[number_of(id) - first_function_];
        program_.functions_.add(
            std::make_unique<Function>(Function{bounds, id, unit.module.get(), group}));
      }
      unit.module->first_function = unit.first_function;
      unit.module->function_count = static_cast<std::uint32_t>(unit.map.functions.size());
      unit.module->lines = std::move(unit.map.lines);
      unit.module->script.globaldata = std::vector<std::uint8_t>();  // They live in `data` now.
      program_.modules_.push_back(std::move(unit.module));
    }
    program_.symbols_.take_symbols(std::move(symbols_));
  }

  Program& program_;
  SymbolTable symbols_;  // The new exports, over the program's.
  std::vector<Unit> units_;
  std::uint32_t first_function_;
  std::uint32_t function_count_ = 0;
  Diagnostics errors_;
};

Result<std::size_t> Program::link(std::vector<Script> scripts) {
  const std::size_t first_module = modules_.size();
  Diagnostics errors = Linker(*this).link(std::move(scripts));
  if (!errors.empty()) return errors;
  return first_module;
}

Diagnostics Program::find_dependents(std::span<const Module* const> modules) const {
  const auto goes = [&](const Module* module) { return std::ranges::count(modules, module) != 0; };
  Diagnostics errors;
  for (const auto& user : modules_) {
    if (user == nullptr || goes(user.get())) continue;
    const auto import = std::ranges::find_if(user->imports, [&](const Module::Import& candidate) {
      return goes(candidate.symbol.owner);
    });
    if (import == user->imports.end()) continue;
    errors.push_back(link_error(LinkError::ModuleInUse, {.file = import->symbol.owner->script.name},
                                fmt::format("it cannot be removed, as {} imports '{}' from it",
                                            user->script.name, SymbolName(import->name).bare)));
  }
  return errors;
}

void Program::unlink(std::span<const Module* const> modules) {
  for (std::unique_ptr<Module>& module : modules_) {
    if (module == nullptr || std::ranges::count(modules, module.get()) == 0) continue;
    symbols_.remove(module.get(), module->script.exports);
    space_.free_data(module->data);
    for (std::uint32_t i = 0; i < module->function_count; ++i)
      functions_[module->function_id(i)] = {};
    module.reset();
  }
  // A room is linked last and removed first, so the table does not grow as rooms come and go.
  std::size_t count = functions_.size();
  while (count > 0 && functions_[static_cast<FunctionId>(count - 1)] == nullptr) --count;
  functions_.resize(count);
}

}  // namespace ccs
