// A script that has been linked. Its code is still ccScript bytecode, with these operands patched:
//
// - Fixed-up literals hold addresses.
// - A LITTOREG that names a script function holds its FunctionId, and the one before CALLEXT the
//   host's number for its function. A CALLEXT of a script function has become CALLAS.
// - NEWUSEROBJECT2, NEWARRAY2 and DYNAMICCAST hold TypeIds, of the object or array itself.
// - What would take the address of a missing variable has become CHECKBOUNDS AX, 0, which fails.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ccscript/diagnostic.h"
#include "ccscript/script.h"
#include "linker/instruction.h"
#include "linker/source_map.h"
#include "linker/symbol_table.h"
#include "linker/verifier.h"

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

struct Function : FunctionBounds {
  FunctionId id{};
  const Module* module = nullptr;
  // Two functions have the same number if each can lead to a call of the other.
  std::uint32_t recursion_group = 0;
  bool is_recursive = false;
  bool may_yield = false;  // It can lead to a call of a host function that yields.

  std::span<const std::int32_t> code() const;
  Instruction at(std::uint32_t position) const { return {code(), position}; }
  std::string name() const;
};

// Indices of modules.
using ModuleList = std::vector<std::uint32_t>;

struct Module {
  struct Import {
    std::uint32_t slot;
    std::string name;
    std::string resolved_name;
    Symbol symbol;
  };
  struct ExportedFunction {
    FunctionId id;
    std::optional<Arity> arity;
  };

  // A word of code as it was, if the linker has changed it and it is neither a fixup nor a
  // CALLAS.
  struct Overwritten {
    std::uint32_t position;
    std::int32_t word;
  };

  // As it was given, but `globaldata` lacks the zeros at its end, and see local_offsets.h. Its code
  // has moved to `code`: see unpatched().
  Script script;
  CodeMap map;
  std::uint32_t index = 0;  // In the program. A replacement takes it over.
  // Only for a private module: those whose exports it sees besides the public ones, in order of
  // precedence, and, before them, those that were linked with it.
  std::optional<ModuleList> scope{};
  ModuleList batch{};

  std::vector<std::int32_t> code{};  // Patched.
  DataSpace::Block data{};           // The globals, and then the literals.
  std::uint32_t globals_size = 0;
  std::uint32_t literals_address = 0;
  std::uint32_t first_function = 0;
  std::vector<Function> bodies{};  // In order of entry, and of FunctionId.
  std::vector<Import> imports{};   // Without the unused slots.
  std::unordered_map<std::string_view, ExportedFunction> functions{};  // By bare name.
  std::vector<Overwritten> overwritten{};
  bool is_imported = false;  // It is, or once was, by a module of the program.
  mutable std::unique_ptr<const Script> unpatched_script{};

  // `script` with its code as it was given. Few modules are ever asked, so the first call makes it.
  const Script& unpatched() const;
  void overwrite(std::uint32_t position, std::int32_t word);
  const Function& function_at(std::uint32_t entry) const { return bodies[map.function_at(entry)]; }
  const Import& import_in(std::uint32_t slot) const;
  // For a word of code that has an Import fixup.
  const Import& import_at(std::uint32_t position) const;
  // What the instruction here uses, if that is a lazy import that nobody supplies.
  const Import* missing_import_at(std::uint32_t position) const;
  Place place_at(std::uint32_t position) const {
    return ccs::place_at(script, map.lines, position);
  }

  // Gives the globals their initial values. `globals` must be `globals_size` zeros.
  void initialise_globals(std::span<std::uint8_t> globals) const;
  void publish_exports(SymbolTable& symbols) const;
  void publish_export(std::size_t number, SymbolTable& symbols) const;
};

inline std::span<const std::int32_t> Function::code() const { return module->code; }

}  // namespace ccs
