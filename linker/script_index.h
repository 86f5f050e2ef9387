// Finds names for the numbers in a script's code, for the disassembler. The script need not have
// been verified: a number that leads nowhere has an empty name.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/script.h"
#include "linker/instruction.h"

namespace ccs {

class ScriptIndex {
 public:
  // The script must outlive the index.
  explicit ScriptIndex(const Script& script);

  // In order. Words that are no instruction leave gaps.
  const std::vector<Instruction>& instructions() const { return instructions_; }

  // The fixup of an instruction's last word.
  FixupType fixup_of(Instruction instruction) const { return fixups_[instruction.end() - 1]; }

  std::string_view section_at(std::uint32_t position) const;
  std::string_view function_at(std::uint32_t entry) const;
  std::string label_at(std::uint32_t position) const;
  std::string_view type_name(std::uint32_t id) const;

  // The bytes pushed since its function was entered, for an instruction that can be reached.
  std::optional<std::uint32_t> stack_depth_at(std::uint32_t position) const {
    return position < depths_.size() ? depths_[position] : std::nullopt;
  }

  // These give "name", or "name+8" for a place inside a variable.
  std::string global_at(std::uint32_t offset) const;
  std::string local_loaded_by(Instruction load_sp_offset) const;

 private:
  // Nothing if the word there is no opcode, or the code ends within the operands.
  std::optional<Instruction> decode(std::uint32_t position) const;
  void index_toc(const ScriptToc& toc);
  void index_tables();
  void index_code();
  void number_labels();
  void trace_stack_depths();
  bool covers(const ScriptToc::Variable& variable, std::int64_t offset) const;

  const Script& script_;
  std::vector<Instruction> instructions_;
  std::vector<FixupType> fixups_;  // For each word of code.
  std::map<std::uint32_t, std::string_view> sections_;
  std::map<std::uint32_t, std::string> functions_;
  std::map<std::uint32_t, std::size_t> labels_;
  std::map<std::uint32_t, const Rtti::Type*> types_;
  std::map<std::uint32_t, std::string_view> globals_;
  std::multimap<std::uint32_t, ScriptToc::Variable> locals_;  // By the start of the scope.
  std::vector<std::optional<std::uint32_t>> depths_;
};

}  // namespace ccs
