// A program is the modules that have been linked so far. Their code is still ccScript bytecode,
// with these operands patched:
//
// - Fixed-up literals hold addresses.
// - The LITTOREG before CALL or CALLAS holds a FunctionId, and the one before CALLEXT the host's
//   number for its function.
// - NEWUSEROBJECT2, NEWARRAY2 and DYNAMICCAST hold TypeIds, of the object or array itself.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/diagnostic.h"
#include "ccscript/script.h"
#include "linker/instruction.h"
#include "linker/source_map.h"
#include "linker/symbol_table.h"
#include "linker/type_table.h"
#include "linker/verifier.h"
#include "support/ids.h"

namespace ccs {

enum class FunctionId : std::uint32_t {};

// The memory that modules are laid out in.
class DataSpace {
 public:
  struct Block {
    std::uint32_t address;
    std::span<std::uint8_t> bytes;  // All zero at first.
  };

  virtual std::optional<Block> allocate_data(std::uint32_t size) = 0;
  virtual void free_data(const Block& block) = 0;

  // What fixups of type Stack count from.
  virtual std::uint32_t stack_base() const = 0;

 protected:
  ~DataSpace() = default;
};

struct Module {
  struct Import {
    std::string name;
    std::string resolved_name;
    Symbol symbol;
  };
  struct ExportedFunction {
    FunctionId id;
    std::optional<Arity> arity;
  };

  Script script;
  LineTable lines{};
  DataSpace::Block data{};  // The globals, and then the literals.
  std::uint32_t globals_size = 0;
  std::uint32_t literals_address = 0;
  std::uint32_t first_function = 0;
  std::uint32_t function_count = 0;
  std::vector<Import> imports{};                                       // Without the unused slots.
  std::unordered_map<std::string_view, ExportedFunction> functions{};  // By bare name.

  FunctionId function_id(std::uint32_t index) const { return FunctionId{first_function + index}; }
  Place place_at(std::uint32_t position) const { return ccs::place_at(script, lines, position); }
};

struct Function : FunctionBounds {
  FunctionId id{};
  const Module* module = nullptr;
  // Two functions have the same number if each can lead to a call of the other.
  std::uint32_t recursion_group = 0;

  std::span<const std::int32_t> code() const { return module->script.code; }
  Instruction at(std::uint32_t position) const { return {code(), position}; }
  std::string name() const { return function_name(module->script, entry); }
};

class Program {
 public:
  Program(DataSpace& space, TypeTable& types) : space_(space), types_(types) {}

  // Offers something of the host's to the modules that are linked later.
  void define(std::string name, const Symbol& symbol) { symbols_.replace(std::move(name), symbol); }
  std::optional<SymbolTable::Entry> resolve(std::string_view name) const {
    return symbols_.resolve(name);
  }

  // Gives the index of the first new module, or every error, and then no module has been added.
  Result<std::size_t> link(std::vector<Script> scripts);

  // The errors that removing these modules would give: others import something of theirs.
  Diagnostics find_dependents(std::span<const Module* const> modules) const;
  // The ids of their functions may be given out again.
  void unlink(std::span<const Module* const> modules);

  // Modules and functions keep their addresses when more are linked. A removed module is null.
  std::span<const std::unique_ptr<Module>> modules() const { return modules_; }
  const Function& function(FunctionId id) const { return *functions_[id]; }

  // Whether some code has a Stack fixup, and so can reach into the frame of any function.
  bool addresses_whole_stack() const { return addresses_whole_stack_; }

 private:
  friend class Linker;

  DataSpace& space_;
  TypeTable& types_;
  SymbolTable symbols_;
  std::vector<std::unique_ptr<Module>> modules_;
  IdVector<FunctionId, std::unique_ptr<Function>> functions_;  // Null once removed.
  bool addresses_whole_stack_ = false;
};

// For people to read: where each module lies, and what each import resolved to.
std::string link_map(const Program& program);

}  // namespace ccs
