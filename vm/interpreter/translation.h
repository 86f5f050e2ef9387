// The steps from an IR graph to a list of the interpreter's instructions, and what passes between
// them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "vm/core/environment.h"
#include "vm/interpreter/routine.h"
#include "vm/interpreter/shape.h"
#include "vm/ir/graph.h"

namespace ccs::interpreter {

// One immediate of an instruction.
struct Operand {
  enum class Kind : std::uint8_t {
    Literal,
    Constant,  // A slot that holds this number.
    Global,    // The slot at this address.
    Use,       // A ValueId that is read, until slots are allocated.
    Result,    // A ValueId that is written, likewise.
    Slot,      // The number of one of the function's slots, afterwards.
    Target,    // The index of an operation.
  };

  Kind kind;
  Word value;

  bool operator==(const Operand&) const = default;
};

using Operands = SmallVector<Operand, 6>;

// Where a part came from. The first has one, and each that can fault.
struct PartSite {
  std::uint32_t part;
  ir::Site site;
};

// An instruction, before it is encoded.
struct Operation {
  Shape shape;
  // The immediates of the parts, in order. A call has its result and then its arguments, a Jump has
  // the arguments for its successor until they become moves, and a Switch ends with its table.
  Operands operands{};
  SmallVector<PartSite, 2> sites{};

  ir::ValueId call = ir::ValueId::None;  // Or the KeepAlive.
  std::vector<Word> live_slots{};        // Those that are needed after the call.
  std::optional<std::size_t> frame_map{};
  std::vector<ir::ValueSource> sources{};
  std::size_t spot = 0;  // For a Warm.
};

// For each block that can be reached. The last operation leads to the block's successors.
using BlockCode = IdVector<ir::BlockId, std::vector<Operation>>;

// Brings the graph into the forms that the instruction set has.
void prepare_for_selection(ir::Graph& graph);

// Covers the nodes with as few instructions as it can find.
BlockCode select_instructions(const ir::Graph& graph, const Program& program);

// For tests: throws std::logic_error if the selector has made a mistake.
void verify_selection(const ir::Graph& graph, const BlockCode& code);

// Starts some blocks with a Warm, and gives their spots, yet without a routine and without values.
std::vector<WarmSpot> add_warm_spots(ir::Graph& graph, BlockCode& code,
                                     const Environment& environment, std::uint32_t threshold);

// Gives the number of slots. The first are those of the entry's parameters. The OSR entries get
// their values, and the numbers of their slots.
std::uint32_t allocate_slots(ir::Graph& graph, BlockCode& code, std::vector<WarmSpot>& spots);

// Puts the blocks in a row, with as few jumps as it can, and joins neighbouring instructions.
std::vector<Operation> arrange(const ir::Graph& graph, BlockCode code);

struct Translation {
  ir::Graph graph;
  std::uint32_t slot_count;
  std::vector<Operation> operations;
  std::vector<WarmSpot> spots;
};

// All of the above. There are warm spots only with a threshold. Throws ir::Untranslatable.
Translation translate(const Function& function, const Environment& environment,
                      std::optional<std::uint32_t> hot_threshold = std::nullopt,
                      std::optional<std::uint32_t> loop_start = std::nullopt);

// For people to read: the translation of each function of a module.
std::string list_translations(const Module& module, const Environment& environment);

}  // namespace ccs::interpreter
