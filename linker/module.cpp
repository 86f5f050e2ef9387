#include "linker/module.h"

#include <algorithm>
#include <cstring>

namespace ccs {

std::string Function::name() const { return function_name(module->script, entry); }

const Script& Module::unpatched() const {
  if (unpatched_script != nullptr) return *unpatched_script;
  auto whole = std::make_unique<Script>(script);
  std::vector<std::int32_t>& words = whole->code = code;
  for (const Fixup& fixup : map.fixups.all) {
    words[fixup.position] = static_cast<std::int32_t>(fixup.value);
    if (fixup.is_called) words[fixup.position + 1] = static_cast<std::int32_t>(Opcode::CallExt);
  }
  for (const auto& [position, word] : overwritten) words[position] = word;
  return *(unpatched_script = std::move(whole));
}

void Module::overwrite(std::uint32_t position, std::int32_t word) {
  if (code[position] != word) overwritten.push_back({position, code[position]});
  code[position] = word;
}

const Module::Import& Module::import_in(std::uint32_t slot) const {
  const bool is_in_place = slot < imports.size() && imports[slot].slot == slot;
  return is_in_place ? imports[slot] : *std::ranges::lower_bound(imports, slot, {}, &Import::slot);
}

const Module::Import& Module::import_at(std::uint32_t position) const {
  return import_in(map.fixups.find(position)->value);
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
  for (std::size_t i = 0; i < script.exports.size(); ++i) publish_export(i, symbols);
}

void Module::publish_export(std::size_t number, SymbolTable& symbols) const {
  const std::uint32_t offset = export_offset(script.export_addr[number]);
  symbols.define(script.exports[number],
                 export_kind(script.export_addr[number]) == ExportKind::Data
                     ? Symbol{Symbol::Kind::Variable, data.address + offset, this}
                     : Symbol{Symbol::Kind::ScriptFunction,
                              static_cast<std::uint32_t>(function_at(offset).id), this});
}

}  // namespace ccs
