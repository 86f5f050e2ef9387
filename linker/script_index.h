// Finds names for the numbers in a script's code, for the disassembler. The script need not have
// been verified: a number that leads nowhere has an empty name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/opcodes.h"
#include "ccscript/script.h"

namespace ccs {

class ScriptIndex {
 public:
  struct Instruction {
    std::size_t position;
    Opcode opcode;
    std::span<const std::int32_t> operands;

    std::size_t end() const { return position + 1 + operands.size(); }
    // Nothing unless this is a jump. A damaged one can lead anywhere.
    std::optional<std::int64_t> jump_target() const;
  };

  // The script must outlive the index.
  explicit ScriptIndex(const Script& script);

  // In order. Words that are no instruction leave gaps.
  const std::vector<Instruction>& instructions() const { return instructions_; }

  FixupType fixup_at(std::size_t position) const { return fixups_[position]; }

  std::string_view section_at(std::size_t position) const;
  std::string_view function_at(std::int64_t entry) const;
  std::string label_at(std::int64_t position) const;
  std::string_view type_name(std::uint32_t id) const;

  // These give "name", or "name+8" for a place inside a variable.
  std::string global_at(std::int32_t offset) const;
  // The variable that lies `distance` bytes below SP when the instruction at `position` runs.
  std::string local_at(std::size_t position, std::int32_t distance) const;

 private:
  // Nothing if the word there is no opcode, or the code ends within the operands.
  std::optional<Instruction> decode(std::size_t position) const;
  void index_tables();
  void index_toc(const ScriptToc& toc);
  void index_code();
  void number_labels();
  void trace_stack_depths();
  bool covers(const ScriptToc::Variable& variable, std::int64_t offset) const;

  const Script& script_;
  std::vector<Instruction> instructions_;
  std::vector<FixupType> fixups_;  // For each word of code.
  std::map<std::size_t, std::string_view> sections_;
  std::map<std::int64_t, std::string> functions_;
  std::map<std::int64_t, std::size_t> labels_;
  std::map<std::uint32_t, const Rtti::Type*> types_;
  std::map<std::int64_t, std::string_view> globals_;
  std::multimap<std::int64_t, const ScriptToc::Variable*> locals_;  // By the start of the scope.
  // For each instruction that can be reached: the bytes pushed since its function was entered.
  std::vector<std::optional<std::int64_t>> depths_;
};

}  // namespace ccs
