#include "linker/script_index.h"

#include <fmt/core.h>

#include <algorithm>

#include "linker/local_offsets.h"
#include "support/symbol_name.h"

namespace ccs {
namespace {

// The entry with the greatest key that is not above `key`, or null.
template <typename Map>
const typename Map::value_type* at_or_before(const Map& map, typename Map::key_type key) {
  const auto after = map.upper_bound(key);
  return after == map.begin() ? nullptr : &*std::prev(after);
}

std::string inside(std::string_view variable, std::int64_t offset) {
  return offset == 0 ? std::string(variable) : fmt::format("{}+{}", variable, offset);
}

std::uint32_t depth_after(Instruction instruction, std::uint32_t depth) {
  if (instruction.moves_sp()) return depth + static_cast<std::uint32_t>(instruction.sp_change());
  switch (instruction.opcode()) {
    case Opcode::PushReg: return depth + kWordSize;
    case Opcode::PopReg: return depth - kWordSize;
    default: return depth;
  }
}

}  // namespace

ScriptIndex::ScriptIndex(const Script& script)
    : script_(script), fixups_(script.code.size(), FixupType::None) {
  // Where two sources name one thing, the first wins.
  if (script.sctoc) index_toc(*script.sctoc);
  index_tables();
  index_code();
  number_labels();
  trace_stack_depths();
}

void ScriptIndex::index_toc(const ScriptToc& toc) {
  for (const ScriptToc::Function& function : toc.functions) {
    if ((function.flags & ScriptToc::Function::kImported) != 0) continue;
    functions_.emplace(function.scope_begin, toc.names.at(function.name));
  }
  for (const ScriptToc::Variable& global : toc.globals) {
    if ((global.flags & ScriptToc::Variable::kImported) != 0) continue;
    globals_.emplace(global.offset, toc.names.at(global.name));
  }
  std::vector<ScriptToc::Variable> locals = toc.locals;
  correct_local_offsets(toc.functions, locals);
  for (const ScriptToc::Variable& local : locals) locals_.emplace(local.scope_begin, local);
}

void ScriptIndex::index_tables() {
  for (std::size_t i = 0; i < std::min(script_.fixups.size(), script_.fixuptypes.size()); ++i) {
    const FixupType type = script_.fixuptypes[i];
    if (type != FixupType::DataData && script_.fixups[i] < fixups_.size()) {
      fixups_[script_.fixups[i]] = type;
    }
  }
  for (std::size_t i = 0; i < std::min(script_.exports.size(), script_.export_addr.size()); ++i) {
    const std::string_view name = script_.exports[i];
    const std::uint32_t address = script_.export_addr[i];
    if (export_kind(address) == ExportKind::Function) {
      functions_.emplace(export_offset(address), SymbolName(name).bare);
    } else {
      globals_.emplace(export_offset(address), name);
    }
  }
  for (const Section& section : script_.sections) sections_[section.offset] = section.name;
  if (!script_.rtti) return;
  for (const Rtti::Type& type : script_.rtti->types) types_.emplace(type.id, &type);
}

void ScriptIndex::index_code() {
  const auto add_function = [&](std::uint32_t entry) {
    functions_.emplace(entry, fmt::format("function_{}", entry));
  };
  for (std::uint32_t position = 0; position < script_.code.size();) {
    const std::optional<Instruction> instruction = decode(position);
    position = instruction ? instruction->end() : position + 1;
    if (!instruction) continue;
    instructions_.push_back(*instruction);
    if (instruction->opcode() == Opcode::ThisBase) add_function(instruction->literal());
    if (instruction->opcode() == Opcode::LitToReg &&
        fixup_of(*instruction) == FixupType::Function) {
      add_function(instruction->literal(1));
    }
  }
}

void ScriptIndex::number_labels() {
  for (const Instruction jump : instructions_) {
    if (!jump.is_jump()) continue;
    const std::uint32_t target = jump.jump_target();
    // AGS 4.0 leaves dead jumps to the end of the code.
    if (target == script_.code.size() ||
        std::ranges::binary_search(instructions_, target, {}, &Instruction::position)) {
      labels_.emplace(target, 0);
    }
  }
  std::size_t number = 0;
  for (auto& [position, label] : labels_) label = ++number;
}

void ScriptIndex::trace_stack_depths() {
  depths_.resize(script_.code.size());
  std::vector<std::uint32_t> pending;
  const auto reach = [&](std::uint32_t position, std::uint32_t depth) {
    if (position >= depths_.size() || depths_[position]) return;
    depths_[position] = depth;
    pending.push_back(position);
  };
  for (const auto& [entry, name] : functions_) reach(entry, 0);
  while (!pending.empty()) {
    const std::optional<Instruction> instruction = decode(pending.back());
    pending.pop_back();
    if (!instruction) continue;
    const std::uint32_t depth = depth_after(*instruction, *depths_[instruction->position()]);
    if (instruction->is_jump()) reach(instruction->jump_target(), depth);
    if (instruction->opcode() != Opcode::Jmp && instruction->opcode() != Opcode::Ret) {
      reach(instruction->end(), depth);
    }
  }
}

std::optional<Instruction> ScriptIndex::decode(std::uint32_t position) const {
  if (!is_opcode(script_.code[position])) return std::nullopt;
  const Instruction instruction(script_.code, position);
  if (instruction.end() > script_.code.size()) return std::nullopt;
  return instruction;
}

std::string_view ScriptIndex::section_at(std::uint32_t position) const {
  const auto* section = at_or_before(sections_, position);
  return section != nullptr ? section->second : std::string_view();
}

std::string_view ScriptIndex::function_at(std::uint32_t entry) const {
  const auto found = functions_.find(entry);
  return found != functions_.end() ? found->second : std::string_view();
}

std::string ScriptIndex::label_at(std::uint32_t position) const {
  const auto found = labels_.find(position);
  return found != labels_.end() ? fmt::format("L{}", found->second) : "";
}

std::string_view ScriptIndex::type_name(std::uint32_t id) const {
  const auto found = types_.find(id);
  if (found == types_.end() || !script_.rtti) return {};
  return script_.rtti->names.at(found->second->name);
}

std::string ScriptIndex::global_at(std::uint32_t offset) const {
  const auto* global = at_or_before(globals_, offset);
  // Without sctoc only exported globals are known, and the place may lie in another one.
  if (global == nullptr || (global->first != offset && !script_.sctoc)) return {};
  return inside(global->second, offset - global->first);
}

std::string ScriptIndex::local_loaded_by(Instruction load_sp_offset) const {
  const std::uint32_t position = load_sp_offset.position();
  const auto* function = at_or_before(functions_, position);
  if (locals_.empty() || function == nullptr || !depths_[position]) return {};
  // On entry SP is one word above the return address, from which sctoc counts.
  const std::int64_t offset =
      std::int64_t{kWordSize} + *depths_[position] - load_sp_offset.literal();

  const auto last = locals_.upper_bound(position);
  int tries_left = 1000;  // Or a huge function would take quadratic time.
  for (auto entry = locals_.lower_bound(function->first); entry != last && --tries_left >= 0;
       ++entry) {
    const ScriptToc::Variable& local = entry->second;
    if (position < local.scope_end && covers(local, offset)) {
      return inside(script_.sctoc->names.at(local.name), offset - local.offset);
    }
  }
  return {};
}

bool ScriptIndex::covers(const ScriptToc::Variable& variable, std::int64_t offset) const {
  if (offset <= variable.offset) return offset == variable.offset;
  const auto type = types_.find(variable.type_id);
  if (type == types_.end() || (variable.field_flags & Rtti::Field::kPointer) != 0) return false;
  const bool managed = (type->second->flags & Rtti::Type::kManaged) != 0;
  const std::uint64_t element_size = managed ? kWordSize : type->second->size;
  return static_cast<std::uint64_t>(offset - variable.offset) <
         element_size * std::max(variable.element_count, 1U);
}

}  // namespace ccs
