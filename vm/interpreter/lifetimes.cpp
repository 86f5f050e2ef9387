#include "vm/interpreter/lifetimes.h"

#include <algorithm>

namespace ccs::interpreter {
namespace {

using ir::BlockId;
using ir::ValueId;

class LifetimeFinder {
 public:
  LifetimeFinder(ir::Graph& graph, const BlockCode& code)
      : graph_(graph), code_(code), lifetimes_(graph.nodes.size()), blocks_(graph.blocks.size()) {}

  Lifetimes run() && {
    for (const BlockId block : graph_.order) scan(block);
    // Taking the values one at a time lets each block remember just the last of them.
    std::ranges::stable_sort(distant_uses_, {}, &Use::value);
    for (const Use& use : distant_uses_) trace_back(use);
    return std::move(lifetimes_);
  }

 private:
  struct Use {
    ValueId value;
    BlockId block;
    std::uint32_t end;
  };
  struct BlockState {
    TimeSpan time{};
    ValueId live_in = ValueId::None;
    std::size_t span = 0;  // Which of that value's spans lies in this block.
  };

  void scan(BlockId block) {
    blocks_[block].time.begin = now_;
    for (const ValueId parameter : graph_[block].parameters) {
      lifetimes_[parameter] = {{now_, now_ + 1}};
    }
    for (const Operation& operation : code_[block]) {
      for (const Operand& operand : operation.operands) {
        const ValueId value{operand.value};
        if (operand.kind == Operand::Kind::Result) {
          lifetimes_[value] = {{now_ + 1, now_ + 2}};
        } else if (operand.kind == Operand::Kind::Use && graph_[value].block == block) {
          lifetimes_[value][0].end = now_ + 1;
        } else if (operand.kind == Operand::Kind::Use) {
          distant_uses_.push_back({value, block, now_ + 1});
        }
      }
      now_ += 2;
    }
    blocks_[block].time.end = now_;
  }

  // The value is live on every path from where it is written to the use.
  void trace_back(const Use& first) {
    std::vector<TimeSpan>& spans = lifetimes_[first.value];
    pending_.push_back(first);
    while (!pending_.empty()) {
      const auto [value, block, end] = pending_.back();
      pending_.pop_back();
      graph_.spend_work(1);
      BlockState& state = blocks_[block];
      const bool is_written_here = block == graph_[value].block;
      if (is_written_here || state.live_in == value) {
        TimeSpan& span = spans[is_written_here ? 0 : state.span];
        span.end = std::max(span.end, end);
        continue;
      }
      state.live_in = value;
      state.span = spans.size();
      spans.push_back({state.time.begin, end});
      for (const BlockId predecessor : graph_[block].predecessors) {
        pending_.push_back({value, predecessor, blocks_[predecessor].time.end});
      }
    }
  }

  ir::Graph& graph_;
  const BlockCode& code_;
  Lifetimes lifetimes_;
  IdVector<BlockId, BlockState> blocks_;
  std::uint32_t now_ = 0;
  std::vector<Use> distant_uses_;
  std::vector<Use> pending_;
};

}  // namespace

Lifetimes find_lifetimes(ir::Graph& graph, const BlockCode& code) {
  return LifetimeFinder(graph, code).run();
}

}  // namespace ccs::interpreter
