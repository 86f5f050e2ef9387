// Describes a script's types (rtti), and its variables and functions (sctoc).
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ccscript/script.h"
#include "compiler/check/unit.h"

namespace ccs::compiler {

class Reflection {
 public:
  // Lists the types and globals of all the units. The script's own is the last. The types of
  // earlier inputs at a console are listed only if it uses them.
  explicit Reflection(std::span<const Unit* const> units);

  // A pointer has the id of its struct. A dynamic array is given one when first asked for.
  std::uint32_t id_of(const Type& type);

  void add_import(const Global& variable, std::uint32_t index);

  // The locals that are added between these two are the function's.
  void begin_function(const Function& function, std::uint32_t entry);
  void end_function(std::uint32_t end);
  // The function keeps an operand of this type on a stack while it makes a call, which may wait.
  void note_pending(const Type& type);
  // The word at this position of the code is a value of the enum.
  void add_constant(const Type& enumeration, std::uint32_t position);
  // `position` counts from the stack's depth at the function's entry. The result is for
  // end_local().
  std::size_t begin_local(const LocalVariable& variable, std::int32_t position,
                          std::uint32_t begin);
  void end_local(std::size_t local, std::uint32_t end) { toc_.locals[local].scope_end = end; }

  void move_to(Script& script);

 private:
  std::uint32_t location_named(std::string_view name);
  std::uint32_t location_of(Location location);
  std::uint32_t add_type_name(const Type& type);
  void add_type(const Type& type, const Unit& unit);
  std::uint32_t use(const Type& type);
  // Without its offset and name.
  Rtti::Field describe(const Type& type);
  ScriptToc::Variable describe(const Symbol& variable, std::int32_t offset, std::uint32_t flags);

  const Unit& script_;
  std::uint32_t last_listed_id_;  // The types up to this one are all listed, each at its id.
  std::set<TypeId> later_types_;  // Those beyond it that are used.
  std::vector<TypeId> unlisted_;  // Of those.
  Rtti rtti_;
  ScriptToc toc_;
  const Function* function_ = nullptr;
  bool has_pending_enum_ = false;
  NameTable constants_;  // The function's notes, which wait here until its name is added.
  std::set<TypeId> enums_used_as_numbers_;
  std::map<TypeId, const Constant*> enum_sizes_;
  std::unordered_map<std::string_view, std::uint32_t> locations_;
  std::unordered_map<std::uint32_t, std::uint32_t> arrays_;  // By the id of the element.
};

}  // namespace ccs::compiler
