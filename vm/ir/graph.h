// One function in SSA form, with the functions that were inlined into it.
//
// Where paths meet, a block has parameters, and each Jump to it passes arguments. The successors of
// a Branch have no parameters and no other predecessor, so every edge has a place for moves.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "linker/program.h"
#include "support/ids.h"
#include "vm/base/small_vector.h"
#include "vm/core/tier.h"
#include "vm/ir/frame_map.h"
#include "vm/ir/op.h"

namespace ccs::ir {

enum class ValueId : std::uint32_t { None = ~0U };
enum class BlockId : std::uint32_t { Entry = 0, None = ~0U };
enum class InlineId : std::uint32_t { Outermost = 0 };

using ValueList = SmallVector<ValueId, 4>;
using BlockList = SmallVector<BlockId, 2>;

// The bytecode instruction that a node came from.
struct Site {
  InlineId body = InlineId::Outermost;
  std::uint32_t position = 0;

  bool operator==(const Site&) const = default;
};

// One copy of a function's code in the graph.
struct InlineBody {
  const Function* function;
  std::optional<Site> caller;
};

// Adds the place of a site, and those of the calls that were inlined on the way to it.
inline void add_places(Site site, const IdVector<InlineId, InlineBody>& bodies,
                       std::vector<CodePlace>& places) {
  for (std::optional at = site; at; at = bodies[at->body].caller) {
    places.push_back({bodies[at->body].function, at->position});
  }
}

struct Node {
  Op op;
  ValueList operands{};
  Immediates immediates{};
  Site site{};
  BlockId block = BlockId::None;
};

struct Block {
  ValueList parameters;
  ValueList nodes;  // The last one ends the block.
  BlockList successors;
  BlockList predecessors;
};

// Where a graph takes over a call from the reference tier. The entry's parameters are then the
// registers, and after them these pieces of the stack.
struct LoopStart {
  std::uint32_t position;
  std::int32_t sp;
  std::vector<FrameMap::Piece> pieces{};
};

// Thrown to leave a function to the reference tier.
struct Untranslatable {
  const char* reason;
};

class Graph {
 public:
  Node& operator[](ValueId value) { return nodes[value]; }
  const Node& operator[](ValueId value) const { return nodes[value]; }
  Block& operator[](BlockId block) { return blocks[block]; }
  const Block& operator[](BlockId block) const { return blocks[block]; }

  ValueId constant(Word value);
  ValueId local(std::int32_t offset, std::uint32_t cell);
  std::optional<Word> as_constant(ValueId value) const {
    const Node& node = nodes[value];
    return node.op == Op::Constant ? std::optional(node.immediates[0]) : std::nullopt;
  }
  // Whether the value is its first operand plus 0.0.
  bool adds_float_zero(ValueId value) const {
    return nodes[value].op == Op::FAdd && as_constant(nodes[value].operands[1]) == 0U;
  }

  // How far into the frame the value points, if it is the address of a local.
  std::optional<Word> offset_in_frame(ValueId value) const;

  const Function& function() const { return *bodies[InlineId::Outermost].function; }
  bool is_on_one_line(Site a, Site b) const;

  ValueId add_parameter(BlockId block);
  Node& end_of(BlockId block) { return nodes[blocks[block].nodes.back()]; }
  const Node& end_of(BlockId block) const { return nodes[blocks[block].nodes.back()]; }

  // Brings `order` and the predecessors up to date after edges have changed.
  void refresh();
  IdVector<ValueId, std::uint32_t> count_uses() const;

  // Some steps cost more than linear time on contrived code. They count their work, and a function
  // that needs too much of it for its size is not translated.
  void allow_work(std::size_t amount) {
    amount = std::min(amount, kMostWork - work_allowed_);
    work_allowed_ += amount;
    work_left_ += amount;
  }
  void spend_work(std::size_t amount) {
    if (amount > work_left_) throw Untranslatable{"it would take too long"};
    if (nodes.size() > kMostNodes) throw Untranslatable{"it is too large"};
    work_left_ -= amount;
  }
  // Gives its number, which counts from 1.
  Word add_frame_map(FrameMap map, std::size_t value_count) {
    spend_work(value_count);
    mapped_values_ += value_count;
    if (mapped_values_ > kMostMappedValues) throw Untranslatable{"it is too large"};
    frame_maps.push_back(std::move(map));
    return static_cast<Word>(frame_maps.size());
  }

  IdVector<ValueId, Node> nodes;
  IdVector<BlockId, Block> blocks;
  // The blocks that can be reached. Each comes before its successors, but for the edges that close
  // loops, and as far as that allows they are in the order of the source.
  BlockList order;
  IdVector<InlineId, InlineBody> bodies;
  std::vector<FrameMap> frame_maps;
  std::optional<LoopStart> loop_start;
  // How far the bytecode's frames would reach, those of inlined functions included.
  std::uint32_t stack_size = 0;

 private:
  // These bound the memory that one translation can take.
  static constexpr std::size_t kMostNodes = 500'000;
  static constexpr std::size_t kMostWork = 16'000'000;
  static constexpr std::size_t kMostMappedValues = 500'000;

  std::unordered_map<Word, ValueId> constants_;
  std::unordered_map<std::uint64_t, ValueId> locals_;
  std::size_t mapped_values_ = 0;
  std::size_t work_allowed_ = 0;
  std::size_t work_left_ = 0;
};

}  // namespace ccs::ir
