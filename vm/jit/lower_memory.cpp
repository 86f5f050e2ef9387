// No access may leave the arena, whatever the script has done to its memory. Each is made safe in
// one of these ways:
//
// - A global or a local, with checked indices, is known to lie inside.
// - A pointer is masked, and what is added to it cannot pass the first half of the arena's tail.
// - The index of a dynamic array is checked against a length that was cut to the arena's end.
// - The whole address is masked.
#include <algorithm>
#include <bit>

#include "vm/ir/builder.h"
#include "vm/jit/lowering.h"

namespace ccs::jit {
namespace {

using ir::Node;
using ir::Op;
using Root = ir::MemoryAccess::Root;

// The rest of the tail stays zero, and so ends any text.
constexpr std::int64_t kUsableTail = kPageSize / 2;
constexpr Word kLargestInlineClear = 256;

bool is_scale(Word size) { return std::has_single_bit(size) && size <= sizeof(std::uint64_t); }

}  // namespace

// Before the loops in which the value stays the same. Otherwise here, unless it is still at hand.
template <typename Make>
TempId Lowering::derive(Code what, ValueId from, Word detail, Make make) {
  const ir::Loop* loop = outermost_loop_without(from);
  const ir::BlockId place = loop != nullptr ? ir::preheader_of(graph_, *loop) : block_;
  const auto found = derived_.find({from, what, detail});
  if (found != derived_.end() && dominators_.dominates(found->second.block, place) &&
      (loop != nullptr || found->second.calls_before == calls_)) {
    return found->second.temp;
  }
  const ir::BlockId block = std::exchange(block_, place);
  const TempId temp = make();
  block_ = block;
  derived_[{from, what, detail}] = {temp, place, calls_};
  return temp;
}

const ir::Loop* Lowering::outermost_loop_without(ValueId value) const {
  const ir::Loops& loops = function_.loops;
  const ir::Loop* outermost = nullptr;
  for (const ir::Loop* loop = &loops.around(block_);
       loop->depth != 0 && !loops.contains(*loop, graph_[value].block);
       loop = &loops[loop->parent]) {
    outermost = loop;
  }
  return outermost;
}

TempId Lowering::masked(ValueId address, Word offset) {
  if (const std::optional<Word> known = graph_.as_constant(address)) {
    return compute({Code::Move, {constant((*known + offset) & env_.memory.mask)}});
  }
  return derive(Code::Mask, address, offset, [&] {
    return compute({Code::Mask, {in_register(address)}, {offset}});
  });
}

void Lowering::lower_access(Code code, const Node& node) {
  Instruction access = addressing(code, node);
  if (ir::is_load(node.op)) return define(std::move(access));
  const ValueId value = node.operands[0];
  access.inputs.push_back(code == Code::Store32 ? as_it_is(value) : anywhere(value));
  append(std::move(access));
}

// Handles on the stack are not counted.
void Lowering::lower_handle_store(const Node& node) {
  if (ir::access_of(graph_, node).root == Root::Frame) return lower_access(Code::Store32, node);
  append({Code::StoreHandle,
          {anywhere(node.operands[0]), in_register(masked(node.operands[1], node.immediates[0]))}});
}

void Lowering::lower_clear(const Node& node) {
  const Word size = node.immediates[0];
  const ir::MemoryAccess access = ir::access_of(graph_, node);
  if (size > kLargestInlineClear || access.root != Root::Frame) {
    return append({Code::CallHelper, {as_it_is(node.operands[0]), constant(size)}});
  }
  append(addressing(Code::Clear, node));
}

Instruction Lowering::addressing(Code code, const Node& node) {
  const ir::MemoryAccess access = ir::access_of(graph_, node);
  const auto lies_within = [&](std::int64_t low, std::int64_t high) {
    return access.offset >= low && access.offset + access.reach + access.size <= high;
  };
  const ValueId root = access.root_value;
  const bool is_near = lies_within(0, kUsableTail);
  Instruction instruction{code, {Input{}, Input{}}, node.immediates};
  instruction.address.offset = static_cast<std::int32_t>(access.offset);

  if (access.root == Root::Zero && lies_within(0, env_.memory.mask)) {
    add_indices(instruction, access.indices());
  } else if (access.root == Root::Frame &&
             lies_within(-std::int64_t{Arena::stack_begin()}, graph_.stack_size)) {
    instruction.address.is_in_frame = true;
    add_indices(instruction, access.indices());
  } else if (access.root == Root::Element && is_near && array_starts_[root] != TempId::None) {
    ir::ValueList indices{root};
    indices.append(access.indices());
    instruction.inputs[0] = in_register(array_starts_[root]);
    add_indices(instruction, indices);
  } else if (root != ValueId::None && is_near && access.index_count != 0) {
    instruction.inputs[0] = in_register(derive(Code::Locate, root, 0, [&] {
      return compute({Code::Locate, {in_register(root)}}, Type::Pointer);
    }));
    add_indices(instruction, access.indices());
  } else if (root != ValueId::None && access.index_count == 0 &&
             lies_within(ir::is_load(node.op) ? -std::int64_t{sizeof(ObjectHeader)} : 0,
                         kUsableTail)) {
    instruction.inputs[1] = in_register(masked(root, 0));
  } else {
    const Word offset = node.op == Op::Clear ? 0 : node.immediates[0];
    instruction.inputs[1] = in_register(masked(node.operands.back(), offset));
    instruction.address.offset = 0;
  }
  return instruction;
}

// Each is an Index, or an Element, which here stands for its offset in its array.
void Lowering::add_indices(Instruction& instruction, std::span<const ValueId> indices) {
  TempId sum = TempId::None;
  for (const ValueId value : indices) {
    const Node& node = graph_[value];
    const ValueId index = node.operands.back();
    const Word size = node.immediates[node.op == Op::Index ? 1 : 0];
    if (indices.size() == 1 && is_scale(size)) {
      instruction.address.scale = static_cast<std::uint8_t>(size);
      instruction.inputs[1] = in_register(index);
      return;
    }
    const TempId term = node.op == Op::Index ? temp_of(value) : derive(Code::Mul, value, 0, [&] {
      return compute({Code::Mul, {in_register(index), constant(size)}});
    });
    sum = sum == TempId::None ? term : compute({Code::Add, {in_register(sum), Input{term}}});
  }
  if (sum != TempId::None) instruction.inputs[1] = in_register(sum);
}

void Lowering::lower_index(const Node& node) {
  const Word length = node.immediates[0];
  const Input index = in_register(node.operands[0]);
  if (!ranges_[value_][0].is_index_below(length)) {
    append({Code::CheckIndex, {index, constant(length)}});
  }
  define({Code::Mul, {index, constant(node.immediates[1])}});
}

// Working out the bounds of an array takes longer than one access, so it needs a loop to pay.
void Lowering::lower_element(const Node& node) {
  const ValueId array = node.operands[0];
  const Word size = node.immediates[0];
  const Input index = in_register(node.operands[1]);
  if (outermost_loop_without(array) == nullptr || size > kUsableTail) {
    return define({Code::Element, {in_register(array), index}, node.immediates});
  }
  const TempId length = derive(Code::ArraySize, array, size, [&] {
    const TempId bytes = compute({Code::ArraySize, {in_register(array)}});
    if (size == 1) return bytes;
    const TempId rounded = compute({Code::Add, {in_register(bytes), constant(size - 1)}});
    return compute({Code::NaturalDivBy, {in_register(rounded)}, ir::reciprocal_of(size)});
  });
  array_starts_[value_] = derive(Code::Locate, array, 0, [&] {
    return compute({Code::Locate, {in_register(array)}}, Type::Pointer);
  });
  append({Code::CheckIndex, {index, Input{length}, as_it_is(array, Input::Need::Kept)}});
  const TempId offset = compute({Code::Mul, {index, constant(size)}});
  define({Code::Add, {in_register(offset), anywhere(array)}});
}

// Null has no elements, so an Element finds it too, if no other fault can come between the two.
void Lowering::lower_null_check(const Node& node) {
  const ir::ValueList& nodes = graph_[block_].nodes;
  const ValueId next = *std::find_if(nodes.begin() + next_index_, nodes.end(), [&](ValueId value) {
    return ir::is_needed(graph_[value].op);
  });
  const Node& user = graph_[next];
  if (user.op != Op::Element || user.operands[0] != node.operands[0] ||
      !graph_.is_on_one_line(node.site, user.site)) {
    append({Code::NonNull, {in_register(node.operands[0])}, node.immediates});
  }
}

}  // namespace ccs::jit
