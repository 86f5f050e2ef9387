#include "vm/ir/graph.h"

#include "vm/ir/depth_first.h"

namespace ccs::ir {

ValueId Graph::constant(Word value) {
  const auto [entry, is_new] = constants_.try_emplace(value, nodes.next_id());
  if (is_new) nodes.add({.op = Op::Constant, .immediates = {value}});
  return entry->second;
}

ValueId Graph::local(std::int32_t offset, std::uint32_t cell) {
  const std::uint64_t key = std::uint64_t{cell} << 32 | to_word(offset);
  const auto [entry, is_new] = locals_.try_emplace(key, nodes.next_id());
  if (is_new) nodes.add({.op = Op::Local, .immediates = {to_word(offset), cell}});
  return entry->second;
}

std::optional<Word> Graph::offset_in_frame(ValueId value) const {
  const Node& node = nodes[value];
  if (node.op == Op::Frame) return 0;
  if (node.op != Op::Add || nodes[node.operands[0]].op != Op::Frame) return std::nullopt;
  return as_constant(node.operands[1]);
}

bool Graph::is_on_one_line(Site a, Site b) const {
  const LineTable& lines = bodies[a.body].function->module->map.lines;
  return a.body == b.body && line_at(lines, a.position) == line_at(lines, b.position);
}

ValueId Graph::add_parameter(BlockId block) {
  const ValueId parameter = nodes.add({.op = Op::Parameter, .block = block});
  blocks[block].parameters.push_back(parameter);
  return parameter;
}

void Graph::refresh() {
  IdVector<BlockId, bool> is_entered(blocks.size());
  order = reverse_postorder(BlockId::Entry, [&](BlockId block) {
    std::optional<BlockList> successors;
    if (is_entered[block]) return successors;
    is_entered[block] = true;
    blocks[block].predecessors.clear();
    successors = blocks[block].successors;
    std::ranges::sort(*successors);  // Blocks were made in the order of the source.
    return successors;
  });
  for (const BlockId block : order) {
    for (const BlockId next : blocks[block].successors) blocks[next].predecessors.push_back(block);
  }
}

IdVector<ValueId, std::uint32_t> Graph::count_uses() const {
  IdVector<ValueId, std::uint32_t> uses(nodes.size());
  for (const BlockId block : order) {
    for (const ValueId value : blocks[block].nodes) {
      for (const ValueId operand : nodes[value].operands) ++uses[operand];
    }
  }
  return uses;
}

}  // namespace ccs::ir
