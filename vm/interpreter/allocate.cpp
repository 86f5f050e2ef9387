// Slots are not scarce, so each value gets its own. The one saving that counts is to give an
// argument of a Jump the slot of its parameter, which spares the move between them.
#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "vm/interpreter/lifetimes.h"
#include "vm/interpreter/translation.h"

namespace ccs::interpreter {
namespace {

using ir::BlockId;
using ir::ValueId;

constexpr Word kNoSlot = ~0U;

Operand slot(Word number) { return {Operand::Kind::Slot, number}; }

Operation move(Operand to, Operand from) {
  return {Shape{Part::Set, Shape{Part::Slot}}, {to, from}};
}

// Sets of values that are never live at once, and so can share a slot.
class SlotSharing {
 public:
  explicit SlotSharing(const Lifetimes& lifetimes)
      : lifetimes_(lifetimes), leaders_(lifetimes.size(), ValueId::None) {}

  ValueId leader_of(ValueId value) const {
    while (leaders_[value] != ValueId::None) value = leaders_[value];
    return value;
  }

  // Gives the work that it took.
  std::size_t share_if_possible(ValueId a, ValueId b) {
    a = leader_of(a);
    b = leader_of(b);
    if (a == b) return 0;
    if (times_of(a).size() < times_of(b).size()) std::swap(a, b);
    Times& larger = times_of(a);
    Times& smaller = times_of(b);
    const std::size_t work = smaller.size();
    const auto overlaps = [&](const auto& span) {
      const auto after = larger.lower_bound(span.second);
      return after != larger.begin() && std::prev(after)->second > span.first;
    };
    if (std::ranges::none_of(smaller, overlaps)) {
      larger.merge(smaller);
      leaders_[b] = a;
    }
    return work;
  }

 private:
  using Times = std::map<std::uint32_t, std::uint32_t>;  // From the begin of a span to its end.

  Times& times_of(ValueId leader) {
    const auto [entry, is_new] = times_.try_emplace(leader);
    if (is_new) {
      for (const TimeSpan& span : lifetimes_[leader]) entry->second.emplace(span.begin, span.end);
    }
    return entry->second;
  }

  const Lifetimes& lifetimes_;
  IdVector<ValueId, ValueId> leaders_;
  std::unordered_map<ValueId, Times> times_;
};

class Allocator {
 public:
  Allocator(ir::Graph& graph, BlockCode& code, std::vector<WarmSpot>& spots)
      : graph_(graph),
        code_(code),
        spots_(spots),
        lifetimes_(find_lifetimes(graph, code)),
        sharing_(lifetimes_),
        slots_(graph.nodes.size(), kNoSlot) {}

  std::uint32_t run() {
    // Backwards, so that the edges that close loops choose first.
    for (auto block = graph_.order.rbegin(); block != graph_.order.rend(); ++block) share(*block);
    for (const ValueId parameter : graph_[BlockId::Entry].parameters) slot_of(parameter);
    list_live_slots();
    for (const BlockId block : graph_.order) rewrite(block);
    return slot_count_;
  }

 private:
  void share(BlockId block) {
    const Operation& last = code_[block].back();
    if (last.shape[0] != Part::Jump) return;
    const ir::ValueList& parameters = graph_[graph_[block].successors[0]].parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (last.operands[i].kind != Operand::Kind::Use) continue;
      graph_.spend_work(sharing_.share_if_possible(parameters[i], ValueId{last.operands[i].value}));
    }
  }

  Word slot_of(ValueId value) {
    Word& slot = slots_[sharing_.leader_of(value)];
    if (slot == kNoSlot) slot = slot_count_++;
    return slot;
  }

  void list_live_slots() {
    std::map<std::uint32_t, Operation*> calls;  // By the time at which they read.
    std::map<std::uint32_t, OsrEntry*> osr_entries;
    std::uint32_t now = 0;
    for (const BlockId block : graph_.order) {
      for (Operation& operation : code_[block]) {
        if (is_call(operation.shape[0])) calls.emplace_hint(calls.end(), now, &operation);
        if (operation.shape[0] == Part::Warm) osr_entries[now] = &spots_[operation.spot].osr_entry;
        now += 2;
      }
    }
    for (ValueId value{}; lifetimes_.contains(value); value = ValueId{number_of(value) + 1}) {
      for (const TimeSpan& span : lifetimes_[value]) {
        for (auto call = calls.lower_bound(span.begin);
             call != calls.end() && call->first + 1 < span.end; ++call) {
          call->second->live_slots.push_back(slot_of(value));
          graph_.spend_work(1);
        }
        for (auto at = osr_entries.lower_bound(span.begin);
             at != osr_entries.end() && at->first < span.end; ++at) {
          at->second->values.push_back(value);
          at->second->slots.push_back(slot_of(value));
          graph_.spend_work(1);
        }
      }
    }
  }

  // A KeepAlive gives its map to the call before it.
  void attach_frame_maps(std::vector<Operation>& operations) {
    Operation* call = nullptr;
    for (Operation& operation : operations) {
      if (is_call(operation.shape[0])) call = &operation;
      if (operation.shape[0] != Part::KeepAlive) continue;
      const ir::Node& keeper = graph_[operation.call];
      if (keeper.immediates[0] == 0) continue;
      if (call == nullptr) throw ir::Untranslatable{"a frame map has lost its call"};
      call->frame_map = keeper.immediates[0] - 1;
      std::unordered_map<Word, Word> live;
      for (Word i = 0; i < call->live_slots.size(); ++i) live[call->live_slots[i]] = i;
      for (const ValueId value : keeper.operands) call->sources.push_back(source_of(value, live));
    }
  }

  ir::ValueSource source_of(ValueId value, const std::unordered_map<Word, Word>& live) {
    using Kind = ir::ValueSource::Kind;
    if (const std::optional<Word> constant = graph_.as_constant(value)) {
      return {Kind::Constant, *constant};
    }
    // The address of a local is worked out where it is used, and so after the call.
    if (const std::optional<Word> offset = graph_.offset_in_frame(value))
      return {Kind::InFrame, *offset};
    const auto found = live.find(slot_of(value));
    if (found == live.end()) throw ir::Untranslatable{"a value of a frame map is not live"};
    return {Kind::Live, found->second};
  }

  void rewrite(BlockId block) {
    std::vector<Operation>& operations = code_[block];
    attach_frame_maps(operations);
    std::erase_if(operations, [](const Operation& o) { return o.shape[0] == Part::KeepAlive; });
    for (Operation& operation : operations) {
      for (Operand& operand : operation.operands) {
        if (operand.kind != Operand::Kind::Use && operand.kind != Operand::Kind::Result) continue;
        operand = {Operand::Kind::Slot, slot_of(ValueId{operand.value})};
      }
    }
    protect_recursive_arguments(operations);
    if (operations.back().shape[0] != Part::Jump) return;
    Operation jump = std::move(operations.back());
    operations.pop_back();
    add_moves(operations, graph_[graph_[block].successors[0]].parameters, jump.operands);
    jump.operands = {{Operand::Kind::Target, 0}};
    operations.push_back(std::move(jump));
  }

  // A call writes its arguments in order, and a recursive one to the slots of this function's own
  // parameters. One that would be overwritten before it is read is moved out of the way.
  void protect_recursive_arguments(std::vector<Operation>& operations) {
    const auto is_recursive = [](const Operation& o) { return o.shape[0] == Part::CallRecursive; };
    if (std::ranges::none_of(operations, is_recursive)) return;
    for (Operation& operation : std::exchange(operations, {})) {
      if (is_recursive(operation)) {
        const Word first = graph_[operation.call].immediates[2] != 0 ? 0 : 1;
        Word parameter = first;
        for (Operand& argument : std::span<Operand>(operation.operands).subspan(1)) {
          if (argument.kind == Operand::Kind::Slot && argument.value >= first &&
              argument.value < parameter) {
            operations.push_back(move(slot(slot_count_), argument));
            argument = slot(slot_count_++);
          }
          ++parameter;
        }
      }
      operations.push_back(std::move(operation));
    }
  }

  // The parameters get their arguments all at once, so none is written while it is yet to be read.
  void add_moves(std::vector<Operation>& operations, const ir::ValueList& parameters,
                 const Operands& arguments) {
    std::vector<std::pair<Operand, Operand>> moves;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Operand to = slot(slot_of(parameters[i]));
      if (to != arguments[i]) moves.emplace_back(to, arguments[i]);
    }
    while (!moves.empty()) {
      const auto ready = std::ranges::find_if(moves, [&](const auto& candidate) {
        graph_.spend_work(moves.size());
        return std::ranges::none_of(moves,
                                    [&](const auto& m) { return m.second == candidate.first; });
      });
      if (ready != moves.end()) {
        operations.push_back(move(ready->first, ready->second));
        moves.erase(ready);
      } else {
        // Only rings are left. A spare slot opens one.
        const Operand spare = slot(slot_count_++);
        operations.push_back(move(spare, moves[0].second));
        moves[0].second = spare;
      }
    }
  }

  ir::Graph& graph_;
  BlockCode& code_;
  std::vector<WarmSpot>& spots_;
  Lifetimes lifetimes_;
  SlotSharing sharing_;
  IdVector<ValueId, Word> slots_;
  std::uint32_t slot_count_ = 0;
};

}  // namespace

std::uint32_t allocate_slots(ir::Graph& graph, BlockCode& code, std::vector<WarmSpot>& spots) {
  return Allocator(graph, code, spots).run();
}

}  // namespace ccs::interpreter
