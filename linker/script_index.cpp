#include "linker/script_index.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace ccs {
namespace {

constexpr std::int64_t kWordSize = 4;

// The entry with the greatest key that is not above `key`, or null.
template <typename Map>
const typename Map::value_type* at_or_before(const Map& map, typename Map::key_type key) {
  const auto after = map.upper_bound(key);
  return after == map.begin() ? nullptr : &*std::prev(after);
}

std::string inside(std::string_view variable, std::int64_t offset) {
  return offset == 0 ? std::string(variable) : fmt::format("{}+{}", variable, offset);
}

std::int64_t stack_growth(const ScriptIndex::Instruction& instruction) {
  const auto [position, opcode, operands] = instruction;
  if (opcode == Opcode::PushReg) return kWordSize;
  if (opcode == Opcode::PopReg) return -kWordSize;
  if (operands.empty() || static_cast<Register>(operands[0]) != Register::SP) return 0;
  if (opcode == Opcode::Add) return operands[1];
  return opcode == Opcode::Sub ? -std::int64_t{operands[1]} : 0;
}

}  // namespace

std::optional<std::int64_t> ScriptIndex::Instruction::jump_target() const {
  if (info(opcode).operands != "j") return std::nullopt;
  return static_cast<std::int64_t>(end()) + operands[0];
}

ScriptIndex::ScriptIndex(const Script& script)
    : script_(script), fixups_(script.code.size(), FixupType::None) {
  // Where two sources name one thing, the first wins.
  if (script.sctoc) index_toc(*script.sctoc);
  index_tables();
  index_code();
  number_labels();
  if (!locals_.empty()) trace_stack_depths();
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
  for (const ScriptToc::Variable& local : toc.locals) locals_.emplace(local.scope_begin, &local);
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
      functions_.emplace(export_offset(address), name.substr(0, name.find('$')));
    } else {
      globals_.emplace(export_offset(address), name);
    }
  }
  for (const Section& section : script_.sections) sections_[section.offset] = section.name;
  if (!script_.rtti) return;
  for (const Rtti::Type& type : script_.rtti->types) types_.emplace(type.id, &type);
}

void ScriptIndex::index_code() {
  const auto add_function = [&](std::int32_t entry) {
    functions_.emplace(entry, fmt::format("function_{}", entry));
  };
  for (std::size_t position = 0; position < script_.code.size();) {
    const std::optional<Instruction> instruction = decode(position);
    position = instruction ? instruction->end() : position + 1;
    if (!instruction) continue;
    instructions_.push_back(*instruction);
    if (instruction->opcode == Opcode::ThisBase) add_function(instruction->operands[0]);
    if (fixup_at(position - 1) == FixupType::Function) add_function(script_.code[position - 1]);
  }
}

void ScriptIndex::number_labels() {
  std::vector<bool> can_be_target(script_.code.size() + 1);
  for (const Instruction& instruction : instructions_) can_be_target[instruction.position] = true;
  can_be_target.back() = true;  // AGS 4.0 leaves dead jumps to the end of the code.
  for (const Instruction& instruction : instructions_) {
    const std::int64_t target = instruction.jump_target().value_or(-1);
    const auto position = static_cast<std::size_t>(target);
    if (position < can_be_target.size() && can_be_target[position]) labels_.emplace(target, 0);
  }
  std::size_t number = 0;
  for (auto& [position, label] : labels_) label = ++number;
}

void ScriptIndex::trace_stack_depths() {
  depths_.resize(script_.code.size());
  std::vector<std::size_t> pending;
  const auto reach = [&](std::int64_t target, std::int64_t depth) {
    const auto position = static_cast<std::size_t>(target);
    if (position >= depths_.size() || depths_[position]) return;
    depths_[position] = depth;
    pending.push_back(position);
  };
  for (const auto& [entry, name] : functions_) reach(entry, 0);
  while (!pending.empty()) {
    const std::optional<Instruction> instruction = decode(pending.back());
    pending.pop_back();
    if (!instruction) continue;
    const std::int64_t depth =
        depths_[instruction->position].value_or(0) + stack_growth(*instruction);
    if (const auto target = instruction->jump_target()) reach(*target, depth);
    if (instruction->opcode != Opcode::Jmp && instruction->opcode != Opcode::Ret) {
      reach(static_cast<std::int64_t>(instruction->end()), depth);
    }
  }
}

std::optional<ScriptIndex::Instruction> ScriptIndex::decode(std::size_t position) const {
  const std::span<const std::int32_t> words = std::span(script_.code).subspan(position);
  if (!is_opcode(words[0])) return std::nullopt;
  const auto opcode = static_cast<Opcode>(words[0]);
  if (info(opcode).length() > words.size()) return std::nullopt;
  return Instruction{position, opcode, words.subspan(1, info(opcode).operands.size())};
}

std::string_view ScriptIndex::section_at(std::size_t position) const {
  const auto* section = at_or_before(sections_, position);
  return section != nullptr ? section->second : std::string_view();
}

std::string_view ScriptIndex::function_at(std::int64_t entry) const {
  const auto found = functions_.find(entry);
  return found != functions_.end() ? found->second : std::string_view();
}

std::string ScriptIndex::label_at(std::int64_t position) const {
  const auto found = labels_.find(position);
  return found != labels_.end() ? fmt::format("L{}", found->second) : "";
}

std::string_view ScriptIndex::type_name(std::uint32_t id) const {
  const auto found = types_.find(id);
  if (found == types_.end() || !script_.rtti) return {};
  return script_.rtti->names.at(found->second->name);
}

std::string ScriptIndex::global_at(std::int32_t offset) const {
  const auto* global = at_or_before(globals_, offset);
  // Without sctoc only exported globals are known, and the place may lie in another one.
  if (global == nullptr || (global->first != offset && !script_.sctoc)) return {};
  return inside(global->second, offset - global->first);
}

std::string ScriptIndex::local_at(std::size_t position, std::int32_t distance) const {
  if (position >= depths_.size() || !depths_[position]) return {};
  const auto here = static_cast<std::int64_t>(position);
  // On entry SP is one word above the return address, from which sctoc counts.
  const std::int64_t offset = kWordSize + depths_[position].value_or(0) - distance;

  const auto* function = at_or_before(functions_, here);
  if (function == nullptr || !script_.sctoc) return {};
  const auto last = locals_.upper_bound(here);
  for (auto entry = locals_.lower_bound(function->first); entry != last; ++entry) {
    const ScriptToc::Variable& local = *entry->second;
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
