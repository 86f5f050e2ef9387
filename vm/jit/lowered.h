// A function between the IR and machine code. It has the blocks of its graph, and in them
// instructions that a processor does in one step or a few. They work on temporaries, which are
// still in SSA form. The allocator then says where each one is, at each of its uses.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "vm/core/environment.h"
#include "vm/ir/graph.h"
#include "vm/ir/loops.h"

namespace ccs::jit {

enum class Code : std::uint8_t {
#define CCS_CODE(name, kind, spares) name,
#include "vm/jit/codes.def"
#undef CCS_CODE
};

enum class CodeKind : std::uint8_t {
  Pure,
  Effect,
  Stepwise,  // It writes its result before it is done with its inputs.
  MayCall,   // Likewise, and on a slow path it calls.
  Calls,     // No register survives it.
};

struct CodeInfo {
  CodeKind kind;
  std::uint8_t spares;
};

constexpr CodeInfo info(Code code) {
  constexpr std::array kCodes = {
#define CCS_CODE(name, kind, spares) CodeInfo{CodeKind::kind, spares},
#include "vm/jit/codes.def"
#undef CCS_CODE
  };
  return kCodes[number_of(code)];
}

enum class TempId : std::uint32_t { None = ~0U };

// The upper half of a register that holds a Word is 0. A Pointer is the host's, into the arena.
enum class Type : std::uint8_t { Word, Pointer, Float };

// Registers are numbered through both banks: first those for integers, then those for floats.
inline constexpr unsigned kBankSize = 32;
using RegisterMask = std::uint64_t;

// What the allocator has to know of a processor.
struct RegisterFile {
  RegisterMask for_integers;
  RegisterMask for_floats;
  std::span<const unsigned> for_arguments;  // Of script functions, from `this` on.
  unsigned for_rings;                       // It is not allocated, and can hold any type.
};

struct Location {
  enum class Kind : std::uint8_t { None, Constant, Register, Slot };

  static Location in_register(unsigned number) { return {Kind::Register, number}; }

  bool is_constant() const { return kind == Kind::Constant; }
  bool is_register() const { return kind == Kind::Register; }
  bool is_float_register() const { return is_register() && number >= kBankSize; }
  bool operator==(const Location&) const = default;

  Kind kind = Kind::None;
  Word number = 0;
};

struct Move {
  Location to;
  Location from;
  Type type = Type::Word;
};

struct Input {
  enum class Need : std::uint8_t {
    Register,
    Anywhere,
    Kept,  // Only a fault or a collection will look at it.
  };

  TempId temp = TempId::None;  // None for a constant, which has its location from the start.
  Need need = Need::Anywhere;
  bool is_last = false;
  Location at{};
};

using Inputs = SmallVector<Input, 3>;

// base + b * scale + offset, where the base is the input a if there is one.
struct AddressMode {
  bool is_in_frame = false;  // Otherwise the base is the arena.
  std::uint8_t scale = 1;
  std::int32_t offset = 0;
};

// A value that is live across a call, and its slot.
struct Survivor {
  TempId temp;
  Word slot;
  Type type;
  // Only for a slow path: the register that has to get it back, and whether the slot lacks it.
  Location held_in{};
  bool is_unsaved = false;
};

struct Instruction {
  Code code;
  Inputs inputs{};
  ir::Immediates immediates{};
  // An int comparison, FGt, FGe, or And for whether a and b have a bit in common.
  ir::Op condition = ir::Op::Ne;
  AddressMode address{};
  ir::ValueId origin = ir::ValueId::None;
  TempId result = TempId::None;
  bool is_result_used = true;

  // From the allocator.
  Location to{};
  std::array<Location, 2> spares{};
  std::vector<Survivor> survivors{};
};

// An instruction, and the moves that the allocator has put before it.
struct Step {
  std::vector<Move> moves;
  Instruction instruction;
};

struct LoweredBlock {
  std::vector<TempId> parameters;
  std::vector<Step> steps;  // The last one ends the block.
};

struct Lowered {
  ir::Graph graph;
  ir::Loops loops;
  IdVector<ir::BlockId, LoweredBlock> blocks{};
  IdVector<TempId, Type> types{};
  IdVector<ir::LoopId, bool> is_short{};  // See find_short_loops.
  bool calls_script = false;
  std::uint32_t most_native_arguments = 0;
  std::uint32_t slot_count = 0;
};

// The steps of a compilation. Each may throw ir::Untranslatable.

// Words have no types, so this guesses from their uses which bank suits each.
IdVector<ir::ValueId, Type> infer_types(const ir::Graph& graph);

// The entry's parameters are those arguments that come in registers.
Lowered lower(ir::Graph graph, const Environment& environment, const RegisterFile& registers);

void allocate_registers(Lowered& function, const RegisterFile& registers);

// For tests: these throw std::logic_error if one of those two steps has made a mistake.
void verify_lowering(const Lowered& function);
void verify_allocation(const Lowered& function, const RegisterFile& registers);

// Puts moves that are meant to happen at once in an order in which they can happen one by one.
std::vector<Move> in_sequence(std::vector<Move> moves, const RegisterFile& registers);

}  // namespace ccs::jit
