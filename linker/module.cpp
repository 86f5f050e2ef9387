#include "linker/module.h"

#include <algorithm>
#include <cstring>

namespace ccs {

std::string Function::name() const { return function_name(module->script, entry); }

const Module::Import& Module::import_at(std::uint32_t position) const {
  const auto slot = static_cast<std::uint32_t>(script.code[position]);
  return *std::ranges::lower_bound(imports, slot, {}, &Import::slot);
}

const Module::Import* Module::missing_import_at(std::uint32_t position) const {
  if (position >= code.size()) return nullptr;
  const Instruction instruction(code, position);
  const bool is_call = instruction.opcode() == Opcode::CallExt;
  if (!is_call && instruction.opcode() != Opcode::CheckBounds) return nullptr;
  const std::uint32_t word = is_call ? position - 1 : instruction.end() - 1;
  if (map.fixups[word] != FixupType::Import || !import_at(word).symbol.is_missing) return nullptr;
  return &import_at(word);
}

void Module::initialise_globals(std::span<std::uint8_t> globals) const {
  std::ranges::copy(script.globaldata, globals.begin());
  for (std::size_t i = 0; i < script.fixups.size(); ++i) {
    if (script.fixuptypes[i] != FixupType::DataData) continue;
    std::uint32_t address = 0;
    std::memcpy(&address, &script.globaldata[script.fixups[i]], sizeof address);
    address += data.address;
    std::memcpy(&globals[script.fixups[i]], &address, sizeof address);
  }
}

void Module::publish_exports(SymbolTable& symbols) const {
  for (std::size_t i = 0; i < script.exports.size(); ++i) {
    const std::uint32_t offset = export_offset(script.export_addr[i]);
    symbols.define(script.exports[i],
                   export_kind(script.export_addr[i]) == ExportKind::Data
                       ? Symbol{Symbol::Kind::Variable, data.address + offset, this}
                       : Symbol{Symbol::Kind::ScriptFunction,
                                static_cast<std::uint32_t>(function_at(offset).id), this});
  }
}

}  // namespace ccs
