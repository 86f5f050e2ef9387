// The last step of a translation: blocks become one row of instructions, and some pairs become one.
#include <algorithm>

#include "vm/interpreter/shape_index.h"
#include "vm/interpreter/translation.h"

namespace ccs::interpreter {
namespace {

using ir::BlockId;

// A jump to a block of up to this many instructions is replaced by a copy of them. That puts the
// test of a loop at its bottom.
constexpr std::size_t kLongestCopy = 3;

// Empty blocks can form a ring.
constexpr int kMostHops = 32;

template <typename Visitor>
void for_each_target(std::vector<Operation>& operations, Visitor visit) {
  for (Operation& operation : operations) {
    for (Operand& operand : operation.operands) {
      if (operand.kind == Operand::Kind::Target) visit(operand.value);
    }
  }
}

class Arranger {
 public:
  Arranger(const ir::Graph& graph, BlockCode code)
      : order_(graph.order),
        code_(std::move(code)),
        successors_(graph.blocks.size()),
        starts_(graph.blocks.size(), kNotPlaced) {
    for (const BlockId block : order_) successors_[block] = graph[block].successors;
  }

  std::vector<Operation> run() && {
    skip_empty_blocks();
    drop_unreachable_blocks();
    for (std::size_t place = order_.size(); place-- > 0;) copy_short_target(place);
    drop_unreachable_blocks();
    std::size_t most = 0;
    for (const BlockId block : order_) most += code_[block].size() + 1;
    out_.reserve(most);
    for (std::size_t place = 0; place < order_.size(); ++place) emit(place);
    for_each_target(out_, [&](Word& target) { target = starts_[BlockId{target}]; });
    return std::move(out_);
  }

 private:
  static constexpr Word kNotPlaced = ~0U;

  Part end_of(BlockId block) const { return code_[block].back().shape[0]; }
  BlockId after(std::size_t place) const {
    return place + 1 < order_.size() ? order_[place + 1] : BlockId::None;
  }

  void skip_empty_blocks() {
    for (auto block = order_.rbegin(); block != order_.rend(); ++block) {
      for (BlockId& next : successors_[*block]) {
        for (int hop = 0; hop < kMostHops && code_[next].size() == 1 && end_of(next) == Part::Jump;
             ++hop) {
          next = successors_[next][0];
        }
      }
    }
  }

  void drop_unreachable_blocks() {
    IdVector<BlockId, bool> is_reached(code_.size());
    for (ir::BlockList pending{BlockId::Entry}; !pending.empty();) {
      const BlockId block = pending.back();
      pending.pop_back();
      if (is_reached[block]) continue;
      is_reached[block] = true;
      pending.append(successors_[block]);
    }
    order_.erase_if([&](BlockId block) { return !is_reached[block]; });
  }

  void copy_short_target(std::size_t place) {
    const BlockId block = order_[place];
    if (end_of(block) != Part::Jump) return;
    const BlockId target = successors_[block][0];
    const std::vector<Operation>& copied = code_[target];
    const auto is_long = [](const Operation& o) { return is_call(o.shape[0]); };
    if (target == block || target == after(place) || copied.size() > kLongestCopy ||
        end_of(target) == Part::Switch || std::ranges::any_of(copied, is_long)) {
      return;
    }
    code_[block].pop_back();
    code_[block].insert(code_[block].end(), copied.begin(), copied.end());
    successors_[block] = successors_[target];
  }

  void emit(std::size_t place) {
    const BlockId block = order_[place];
    starts_[block] = static_cast<Word>(out_.size());
    std::vector<Operation>& operations = code_[block];
    Operation last = std::move(operations.back());
    std::move(operations.begin(), operations.end() - 1, std::back_inserter(out_));
    ir::BlockList& next = successors_[block];
    const auto target = [](BlockId to) { return Operand{Operand::Kind::Target, number_of(to)}; };

    if (last.shape[0] == Part::JumpIf) {
      // The jump that is taken should be the one that closes a loop.
      const bool second_is_behind = starts_[next[1]] != kNotPlaced;
      if (next[0] == after(place) || (second_is_behind && next[1] != after(place))) {
        last.shape.parts[0] = Part::JumpUnless;
        std::swap(next[0], next[1]);
      }
      last.operands[0] = target(next[0]);
      const PartSite site = last.sites[0];
      out_.push_back(std::move(last));
      last = {Shape{Part::Jump}, {target(next[1])}, {site}};
    }
    if (last.shape[0] == Part::Jump) {
      if (next.back() == after(place)) return;
      last.operands[0] = target(next.back());
    } else if (last.shape[0] == Part::Switch) {
      last.operands[1].value = static_cast<Word>(next.size() - 1);
      for (const BlockId to : next) last.operands.push_back(target(to));
    }
    out_.push_back(std::move(last));
  }

  ir::BlockList order_;
  BlockCode code_;
  IdVector<BlockId, ir::BlockList> successors_;
  IdVector<BlockId, Word> starts_;  // Indices in `out_`.
  std::vector<Operation> out_;
};

// Says whether there is an instruction that does both, and then makes `second` into it.
bool prepend(const Operation& first, Operation& second) {
  if (first.shape.size + second.shape.size > Shape::kMostParts) return false;
  Shape both = first.shape;
  both.append(second.shape);
  if (!find_instruction(both)) return false;

  second.shape = both;
  for (PartSite& site : second.sites) site.part += first.shape.size;
  second.sites.prepend(first.sites);
  second.operands.prepend(first.operands);
  return true;
}

// Backwards, so that the step of a loop joins the test that follows it.
std::vector<Operation> join_neighbours(std::vector<Operation> operations) {
  std::vector<bool> is_target(operations.size());
  for_each_target(operations, [&](Word target) { is_target[target] = true; });

  std::vector<Operation> joined;
  joined.reserve(operations.size());
  std::vector<Word> distance_from_end(operations.size());
  for (std::size_t index = operations.size(); index-- > 0;) {
    if (joined.empty() || is_target[index + 1] || !prepend(operations[index], joined.back())) {
      joined.push_back(std::move(operations[index]));
    }
    distance_from_end[index] = static_cast<Word>(joined.size());
  }
  std::ranges::reverse(joined);
  for_each_target(joined, [&](Word& target) {
    target = static_cast<Word>(joined.size()) - distance_from_end[target];
  });
  return joined;
}

}  // namespace

std::vector<Operation> arrange(const ir::Graph& graph, BlockCode code) {
  return join_neighbours(Arranger(graph, std::move(code)).run());
}

}  // namespace ccs::interpreter
