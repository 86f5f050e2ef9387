// Every value of a checked function as a flat list, with what it is used for. Rules about values
// are then loops, and need no walk of their own.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "compiler/check/checked_tree.h"

namespace ccs::compiler {

struct ValueUse {
  enum class Role : std::uint8_t {
    Discarded,
    Condition,
    Operand,
    Base,    // What stands before '.' or '['.
    Number,  // An index, or the size of a new array.
    Subject,
    Case,
    Target,
    Stored,  // By a declaration or an assignment.
    Argument,
    Result,
  };

  const checked::Value* value;
  Role role;
  // What it is a part of; for a case, the value of its switch.
  const checked::Value* whole = nullptr;
  // The variable, field or attribute that it is stored in, or the function that gets or gives it.
  const Symbol* receiver = nullptr;
  const Type* wanted = nullptr;          // Of what is stored, passed or returned.
  const Parameter* parameter = nullptr;  // Null for an argument in place of '...'.
  std::uint32_t loops = 0;               // That enclose it.
};

// Each value comes before its parts, and statements are in order.
std::vector<ValueUse> list_uses(const checked::FunctionBody& body);

// The lists of all the functions of a file.
class FileUses {
 public:
  explicit FileUses(std::span<const checked::FunctionBody> bodies);

  // In the order of the bodies.
  const std::vector<std::vector<ValueUse>>& lists() const { return lists_; }
  // The variable that an argument becomes, if its function is in this file. Otherwise null.
  const Symbol* parameter_of(const ValueUse& use) const;

 private:
  std::vector<std::vector<ValueUse>> lists_;
  std::unordered_map<SymbolId, const checked::FunctionBody*> bodies_;
};

// The variable, field, attribute or function that gives the value or its array. May be null.
const Symbol* symbol_of(const checked::Value& value);

constexpr bool compares(Opcode opcode) {
  return (opcode >= Opcode::IsEqual && opcode <= Opcode::Lte) ||
         (opcode >= Opcode::FGreater && opcode <= Opcode::FLte) || opcode == Opcode::StringsEqual ||
         opcode == Opcode::StringsNotEq;
}

// Calls `visit` with each block that is directly a part of the statement.
template <typename Visit>
void for_each_block(const checked::Statement& statement, const Visit& visit) {
  if (const auto* block = std::get_if<checked::Block>(&statement.form)) {
    visit(*block);
  } else if (const auto* loop = std::get_if<checked::Loop>(&statement.form)) {
    visit(loop->body);
  } else if (const auto* choice = std::get_if<checked::If>(&statement.form)) {
    for (const checked::Branch& branch : choice->branches) visit(branch.body);
  } else if (const auto* selection = std::get_if<checked::Switch>(&statement.form)) {
    for (const checked::Case& entry : selection->cases) visit(entry.body);
  }
}

}  // namespace ccs::compiler
