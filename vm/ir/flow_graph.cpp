#include "vm/ir/flow_graph.h"

#include <algorithm>
#include <optional>

#include "vm/ir/depth_first.h"

namespace ccs::ir {
namespace {

// How far an edge is followed. Jumps can form a ring.
constexpr int kMostHops = 64;

class FlowFinder {
 public:
  FlowFinder(const Function& function, FlowStops stops)
      : function_(function), stops_(stops), is_label_(function.end - function.entry + 1) {
    is_label_.back() = true;
    for (std::uint32_t position = function.entry; position < function.end;) {
      const Instruction instruction = function.at(position);
      // A jump that cannot be reached has not been verified.
      if (instruction.is_jump() && instruction.jump_target() - function.entry < is_label_.size()) {
        is_label_[instruction.jump_target() - function.entry] = true;
      }
      position = instruction.end();
    }
  }

  std::vector<FlowBlock> run() {
    // Until the order is known, blocks go by their positions.
    constexpr std::uint32_t kNotFound = ~0U;
    std::vector<FlowBlock> found;
    std::vector<std::uint32_t> indices(is_label_.size(), kNotFound);
    const auto index_of = [&](std::uint32_t begin) -> std::uint32_t& {
      return indices[begin - function_.entry];
    };
    const auto order = reverse_postorder(function_.entry, [&](std::uint32_t begin) {
      const bool is_new = index_of(begin) == kNotFound;
      if (is_new) index_of(begin) = static_cast<std::uint32_t>(found.size());
      return is_new ? std::optional(found.emplace_back(scan(begin)).successors) : std::nullopt;
    });

    std::vector<FlowBlock> blocks;
    blocks.reserve(order.size());
    for (const std::uint32_t begin : order) {
      blocks.push_back(std::move(found[index_of(begin)]));
      index_of(begin) = static_cast<std::uint32_t>(blocks.size() - 1);
    }
    std::size_t loop_begin = blocks.size();
    for (std::size_t index = blocks.size(); index-- > 0;) {
      for (std::uint32_t& successor : blocks[index].successors) {
        successor = index_of(successor);
        if (successor > index) continue;
        blocks[successor].starts_loop = true;
        loop_begin = std::min<std::size_t>(loop_begin, successor);
      }
      blocks[index].is_in_loop = loop_begin <= index;
    }
    return blocks;
  }

 private:
  FlowBlock scan(std::uint32_t begin) const {
    FlowBlock block{begin, begin};
    if (begin == function_.end) return block;
    std::optional<bool> ax_is_zero;
    do {
      const Instruction instruction = function_.at(block.end);
      const Opcode opcode = instruction.opcode();
      block.end = instruction.end();
      if (opcode == Opcode::Ret) return block;
      if (opcode == Opcode::Jmp) {
        block.successors = {follow(instruction.jump_target(), ax_is_zero)};
        return block;
      }
      if (instruction.is_jump()) {
        block.successors = {follow(block.end, opcode == Opcode::Jnz),
                            follow(instruction.jump_target(), opcode == Opcode::Jz)};
        return block;
      }
      const bool sets_ax = opcode == Opcode::LitToReg && instruction.reg() == Register::AX;
      ax_is_zero = sets_ax ? std::optional(instruction.literal(1) == 0) : std::nullopt;
    } while (!is_label_[block.end - function_.entry]);
    block.successors = {block.end};
    return block;
  }

  // A backward JMP is not skipped, since it counts towards the loop limit.
  std::uint32_t follow(std::uint32_t target, std::optional<bool> ax_is_zero) const {
    std::uint32_t position = target;
    for (int hop = 0; hop < kMostHops && position != function_.end; ++hop) {
      const Instruction instruction = function_.at(position);
      const Opcode opcode = instruction.opcode();
      if (position == stops_.position) return position;
      if (opcode == Opcode::LineNum && !stops_.lines) {
        position = instruction.end();
      } else if (opcode == Opcode::Jmp && instruction.jump_target() > position) {
        position = target = instruction.jump_target();
      } else if (opcode != Opcode::Jmp && instruction.is_jump() && ax_is_zero) {
        const bool is_taken = *ax_is_zero == (opcode == Opcode::Jz);
        position = target = is_taken ? instruction.jump_target() : instruction.end();
      } else {
        break;
      }
    }
    return target;
  }

  const Function& function_;
  FlowStops stops_;
  std::vector<bool> is_label_;
};

}  // namespace

std::vector<FlowBlock> find_flow_blocks(const Function& function, FlowStops stops) {
  return FlowFinder(function, stops).run();
}

}  // namespace ccs::ir
