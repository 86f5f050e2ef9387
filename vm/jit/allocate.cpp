// Goes through the code once, forwards, and keeps track of what each register holds. When none is
// free, the value whose next use is furthest away goes to its slot, and it is written there only
// once. A block where paths meet takes over the registers of one of them. A loop chooses its own at
// its header, by how often it uses each value. The other paths then get moves that make them fit.
#include <algorithm>
#include <bit>

#include "vm/jit/liveness.h"

namespace ccs::jit {
namespace {

using ir::BlockId;

constexpr unsigned kNoRegister = 2 * kBankSize;
constexpr Word kNoSlot = ~0U;

// A block leaves this many registers of each bank free for its own first instructions.
constexpr int kWorkingRegisters = 2;

constexpr RegisterMask bit(unsigned number) { return RegisterMask{1} << number; }

template <typename Visitor>
void for_each_in(RegisterMask mask, Visitor visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<unsigned>(std::countr_zero(mask)));
}

// A live value that is in no register is in its slot.
struct Registers {
  unsigned find(TempId temp) const {
    for (RegisterMask mask = taken; mask != 0; mask &= mask - 1) {
      const auto number = static_cast<unsigned>(std::countr_zero(mask));
      if (holders[number] == temp) return number;
    }
    return kNoRegister;
  }
  bool holds(TempId temp) const { return find(temp) != kNoRegister; }
  bool lacks_in_slot(TempId temp) const { return holds(temp) && (unsaved & bit(find(temp))) != 0; }

  void assign(unsigned number, TempId temp, bool is_unsaved) {
    holders[number] = temp;
    taken |= bit(number);
    if (is_unsaved) unsaved |= bit(number);
  }
  void release(unsigned number) {
    taken &= ~bit(number);
    unsaved &= ~bit(number);
  }

  std::array<TempId, kNoRegister> holders{};
  RegisterMask taken = 0;
  RegisterMask unsaved = 0;
};

class Allocator {
 public:
  Allocator(Lowered& function, const RegisterFile& registers)
      : function_(function),
        graph_(function.graph),
        loops_(function.loops),
        set_(registers),
        liveness_(function),
        temps_(function.types.size()),
        loop_starts_(loops_.size()),
        ends_(loops_.order().size()) {}

  void run() {
    note_destinations();
    for (const BlockId block : loops_.order()) {
      block_ = block;
      position_ = liveness_.start_of(block);
      enter_block();
      for (Step& step : function_.blocks[block].steps) {
        step_ = &step;
        if (step.instruction.code != Code::Jump) allocate(step.instruction);
        ++position_;
      }
      end_of(block) = now_;
      const ir::BlockList& next = graph_[block].successors;
      if (!next.empty() && loops_.place_of(next[0]) <= loops_.place_of(block)) {
        connect(block, loop_starts_[loops_.innermost(next[0])]);
      }
    }
  }

 private:
  struct Temp {
    Word slot = kNoSlot;
    TempId passed_to = TempId::None;  // A parameter, whose register would spare a move.
    unsigned wish = kNoRegister;
    std::size_t index_in_live = ~std::size_t{0};
  };

  Registers& end_of(BlockId block) { return ends_[loops_.place_of(block)]; }
  const std::vector<TempId>& parameters() const { return function_.blocks[block_].parameters; }
  const Inputs& arguments_of(BlockId block) const {
    return function_.blocks[block].steps.back().instruction.inputs;
  }
  RegisterMask bank_for(TempId temp) const {
    return function_.types[temp] == Type::Float ? set_.for_floats : set_.for_integers;
  }

  Location slot_of(TempId temp) {
    if (temps_[temp].slot == kNoSlot) temps_[temp].slot = function_.slot_count++;
    return {Location::Kind::Slot, temps_[temp].slot};
  }
  Location location_in(const Registers& registers, TempId temp) {
    const unsigned number = registers.find(temp);
    return number != kNoRegister ? Location::in_register(number) : slot_of(temp);
  }

  // The set of live values.

  bool is_live(TempId temp) const {
    const std::size_t index = temps_[temp].index_in_live;
    return index < live_.size() && live_[index] == temp;
  }
  void make_live(TempId temp) {
    temps_[temp].index_in_live = live_.size();
    live_.push_back(temp);
  }
  void kill(TempId temp) {
    const std::size_t index = temps_[temp].index_in_live;
    live_[index] = live_.back();
    temps_[live_[index]].index_in_live = index;
    live_.pop_back();
    if (const unsigned number = now_.find(temp); number != kNoRegister) now_.release(number);
  }

  // Choosing registers.

  void note_destinations() {
    for (const BlockId block : loops_.order()) {
      if (graph_.end_of(block).op != ir::Op::Jump) continue;
      const std::vector<TempId>& targets = function_.blocks[graph_[block].successors[0]].parameters;
      for (std::size_t i = 0; i < targets.size(); ++i) {
        const TempId argument = arguments_of(block)[i].temp;
        if (argument != TempId::None) temps_[argument].passed_to = targets[i];
      }
    }
  }

  // Where the loop keeps the value, or where the value will be passed.
  unsigned wish_of(TempId temp) {
    constexpr int kMostHops = 4;
    const Registers& loop_start = loop_starts_[loops_.innermost(block_)];
    for (int hop = 0; hop < kMostHops && temp != TempId::None; ++hop) {
      if (const unsigned number = loop_start.find(temp); number != kNoRegister) return number;
      if (temps_[temp].wish != kNoRegister) return temps_[temp].wish;
      temp = temps_[temp].passed_to;
    }
    return kNoRegister;
  }

  // One of `free`, which is not empty.
  unsigned pick(RegisterMask free, TempId temp, unsigned second_wish = kNoRegister) {
    for (const unsigned wish : {wish_of(temp), second_wish}) {
      if (wish != kNoRegister && (free & bit(wish)) != 0) return wish;
    }
    const RegisterMask unwanted = free & ~loop_starts_[loops_.innermost(block_)].taken;
    return static_cast<unsigned>(std::countr_zero(unwanted != 0 ? unwanted : free));
  }

  RegisterMask make_room(RegisterMask bank) {
    const RegisterMask candidates = bank & ~locked_;
    if (const RegisterMask free = candidates & ~now_.taken; free != 0) return free;
    unsigned victim = 0;
    std::uint64_t furthest = 0;
    for_each_in(candidates, [&](unsigned number) {
      const std::uint64_t distance =
          liveness_.distance_to_use(now_.holders[number], block_, position_) *
          ((now_.unsaved & bit(number)) != 0 ? 1 : 2);
      if (distance < furthest) return;
      furthest = distance;
      victim = number;
    });
    save(victim);
    now_.release(victim);
    return bit(victim);
  }

  void save(unsigned number) {
    if ((now_.unsaved & bit(number)) == 0) return;
    const TempId temp = now_.holders[number];
    step_->moves.push_back({slot_of(temp), Location::in_register(number), function_.types[temp]});
    now_.unsaved &= ~bit(number);
  }

  // Instructions.

  void allocate(Instruction& instruction) {
    const auto [kind, spare_count] = info(instruction.code);
    const bool is_stepwise = kind == CodeKind::Stepwise || kind == CodeKind::MayCall;
    locked_ = 0;
    if (kind != CodeKind::Calls) load_inputs(instruction);
    for (std::size_t i = 0; i < spare_count; ++i) {
      instruction.spares[i] = Location::in_register(lock(set_.for_integers, TempId::None));
    }
    const TempId result = instruction.result;
    if (is_stepwise && result != TempId::None) {
      instruction.to = Location::in_register(lock(bank_for(result), result));
    }

    for (Input& input : instruction.inputs) {
      if (input.temp != TempId::None) input.at = location_in(now_, input.temp);
    }
    for (const Input& input : instruction.inputs) {
      if (!input.is_last) continue;
      if (input.at.is_register()) locked_ &= ~bit(input.at.number);
      kill(input.temp);
    }
    if (kind == CodeKind::Calls) {
      for_each_in(now_.taken, [&](unsigned number) { save(number); });
      now_ = {};
    }
    if (kind == CodeKind::Calls || kind == CodeKind::MayCall) list_survivors(instruction);
    if (result != TempId::None) place_result(instruction);
  }

  unsigned lock(RegisterMask bank, TempId temp, unsigned second_wish = kNoRegister) {
    const unsigned number = pick(make_room(bank), temp, second_wish);
    locked_ |= bit(number);
    return number;
  }

  void load_inputs(const Instruction& instruction) {
    const auto is_wanted = [](const Input& input) {
      return input.temp != TempId::None && input.need != Input::Need::Kept;
    };
    for (const Input& input : instruction.inputs) {
      if (is_wanted(input) && now_.holds(input.temp)) locked_ |= bit(now_.find(input.temp));
    }
    for (const Input& input : instruction.inputs) {
      if (!is_wanted(input) || now_.holds(input.temp)) continue;
      const RegisterMask bank = bank_for(input.temp);
      const bool is_worth_it = !input.is_last && std::popcount(bank & ~now_.taken) > 1;
      if (input.need != Input::Need::Register && !is_worth_it) continue;
      const unsigned number = lock(bank, input.temp);
      step_->moves.push_back(
          {Location::in_register(number), slot_of(input.temp), function_.types[input.temp]});
      now_.assign(number, input.temp, false);
    }
  }

  void place_result(Instruction& instruction) {
    const TempId result = instruction.result;
    if (!instruction.to.is_register()) {
      const Location first = instruction.inputs.empty() ? Location{} : instruction.inputs[0].at;
      instruction.to = Location::in_register(
          lock(bank_for(result), result, first.is_register() ? first.number : kNoRegister));
    }
    if (!instruction.is_result_used) return;
    make_live(result);
    now_.assign(instruction.to.number, result, true);
    if (const TempId parameter = temps_[result].passed_to; parameter != TempId::None) {
      temps_[parameter].wish = instruction.to.number;
    }
  }

  void list_survivors(Instruction& call) {
    graph_.spend_work(live_.size());
    call.survivors.reserve(live_.size());
    for (const TempId temp : live_) {
      call.survivors.push_back({temp, slot_of(temp).number, function_.types[temp],
                                location_in(now_, temp), now_.lacks_in_slot(temp)});
    }
  }

  // The starts of blocks.

  void enter_block() {
    live_.clear();
    for (const TempId temp : liveness_.live_in(block_)) make_live(temp);
    const ir::BlockList& predecessors = graph_[block_].predecessors;
    if (block_ == BlockId::Entry) {
      for (std::size_t i = 0; i < parameters().size(); ++i) {
        now_.assign(set_.for_arguments[i], parameters()[i], true);
      }
    } else if (loops_.is_header(block_)) {
      start_loop(predecessors.front());
    } else if (graph_.end_of(predecessors.front()).op == ir::Op::Jump) {
      join_paths(predecessors);
    } else {
      take_over_from(predecessors.front());
    }
    for (const TempId parameter : parameters()) {
      make_live(parameter);
      if (!liveness_.is_used(parameter)) kill(parameter);
    }
  }

  void take_over_from(BlockId predecessor) {
    now_ = end_of(predecessor);
    for_each_in(now_.taken, [&](unsigned number) {
      if (!is_live(now_.holders[number])) now_.release(number);
    });
  }

  // Each stays where its argument is, if that register is free now.
  void place_parameters(BlockId predecessor) {
    for (const bool only_in_place : {true, false}) {
      for (std::size_t i = 0; i < parameters().size(); ++i) {
        const TempId parameter = parameters()[i];
        const RegisterMask free = bank_for(parameter) & ~now_.taken;
        const unsigned argument = end_of(predecessor).find(arguments_of(predecessor)[i].temp);
        const bool is_in_place = argument != kNoRegister && (free & bit(argument)) != 0;
        if (!liveness_.is_used(parameter) || now_.holds(parameter)) continue;
        if (only_in_place && is_in_place) now_.assign(argument, parameter, true);
        if (!only_in_place && free != 0) now_.assign(pick(free, parameter), parameter, true);
      }
    }
  }

  // The path with the most in registers leads: the others are likely to have made a call.
  void join_paths(const ir::BlockList& predecessors) {
    const BlockId leader =
        *std::max_element(predecessors.rbegin(), predecessors.rend(), [&](BlockId a, BlockId b) {
          return std::popcount(end_of(a).taken) < std::popcount(end_of(b).taken);
        });
    take_over_from(leader);
    for_each_in(now_.taken, [&](unsigned number) {
      const auto lacks = [&](BlockId b) { return end_of(b).lacks_in_slot(now_.holders[number]); };
      if (std::ranges::any_of(predecessors, lacks)) now_.unsaved |= bit(number);
    });
    place_parameters(leader);
    for (const BlockId predecessor : predecessors) connect(predecessor, now_);
  }

  void start_loop(BlockId preheader) {
    take_over_from(preheader);
    std::vector<TempId> kept = choose_for_loop(0, set_.for_integers);
    const std::vector<TempId> floats = choose_for_loop(1, set_.for_floats);
    kept.insert(kept.end(), floats.begin(), floats.end());
    for_each_in(now_.taken, [&](unsigned number) {
      if (std::ranges::find(kept, now_.holders[number]) == kept.end()) now_.release(number);
    });
    place_parameters(preheader);
    for (const TempId temp : kept) {
      const RegisterMask free = bank_for(temp) & ~now_.taken;
      if (!now_.holds(temp) && free != 0) now_.assign(pick(free, temp), temp, false);
    }
    loop_starts_[loops_.innermost(block_)] = now_;
    connect(preheader, now_);
  }

  // The values from before the loop that it starts each round with in registers. If it may have to
  // give them up, they are saved beforehand.
  std::vector<TempId> choose_for_loop(std::size_t bank, RegisterMask registers) {
    const Liveness::LoopFacts& facts = liveness_.facts_of(loops_.innermost(block_));
    const ir::Loop& loop = loops_.around(block_);
    const int excess = facts.pressure[bank] - std::popcount(registers);
    const bool is_tight = excess > 0 || facts.has_calls;
    if (is_tight) now_.unsaved &= ~registers;
    if (facts.always_calls) return {};

    std::vector<std::pair<std::uint64_t, TempId>> ranking;
    for (const TempId temp : live_) {
      if (bank_for(temp) == registers) ranking.emplace_back(liveness_.weight_in(loop, temp), temp);
    }
    std::ranges::sort(ranking, std::greater());
    const auto own =
        std::ranges::count(parameters(), registers, [&](TempId t) { return bank_for(t); });
    const std::ptrdiff_t room = std::min(std::ssize(ranking) - std::max(excess, 0),
                                         std::popcount(registers) - own - kWorkingRegisters);
    std::vector<TempId> chosen;
    for (const auto& [weight, temp] : ranking) {
      const bool may_idle = !facts.has_calls && now_.holds(temp);
      if (std::ssize(chosen) < room && (weight != 0 || may_idle)) chosen.push_back(temp);
    }
    return chosen;
  }

  // Gives the Jump at the end of a block the moves that its successor needs.
  void connect(BlockId from, const Registers& wanted) {
    const BlockId target = graph_[from].successors[0];
    const Registers& given = end_of(from);
    const std::vector<TempId>& targets = function_.blocks[target].parameters;
    const std::vector<TempId>& live = liveness_.live_in(target);
    std::vector<Move> moves;
    const auto add = [&](Location to, Location source, TempId temp) {
      if (to != source) moves.push_back({to, source, function_.types[temp]});
    };
    for_each_in(given.unsaved, [&](unsigned number) {
      const TempId temp = given.holders[number];
      if (std::ranges::binary_search(live, temp) && !wanted.lacks_in_slot(temp)) {
        add(slot_of(temp), Location::in_register(number), temp);
      }
    });
    for_each_in(wanted.taken, [&](unsigned number) {
      const TempId temp = wanted.holders[number];
      if (std::ranges::binary_search(live, temp)) {
        add(Location::in_register(number), location_in(given, temp), temp);
      }
    });
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const Input& argument = arguments_of(from)[i];
      if (!liveness_.is_used(targets[i])) continue;
      add(location_in(wanted, targets[i]),
          argument.temp == TempId::None ? argument.at : location_in(given, argument.temp),
          targets[i]);
    }
    graph_.spend_work(moves.size() * moves.size() / kBankSize);
    function_.blocks[from].steps.back().moves = in_sequence(std::move(moves), set_);
  }

  Lowered& function_;
  ir::Graph& graph_;
  const ir::Loops& loops_;
  const RegisterFile& set_;
  Liveness liveness_;
  IdVector<TempId, Temp> temps_;
  IdVector<ir::LoopId, Registers> loop_starts_;
  std::vector<Registers> ends_;  // By the place of a block.

  BlockId block_ = BlockId::Entry;
  std::uint32_t position_ = 0;
  Step* step_ = nullptr;
  std::vector<TempId> live_;
  Registers now_;
  RegisterMask locked_ = 0;  // The current instruction needs these.
};

}  // namespace

void allocate_registers(Lowered& function, const RegisterFile& registers) {
  Allocator(function, registers).run();
}

std::vector<Move> in_sequence(std::vector<Move> moves, const RegisterFile& registers) {
  std::erase_if(moves, [](const Move& move) { return move.to == move.from; });
  std::vector<Move> sequence;
  sequence.reserve(moves.size());
  while (!moves.empty()) {
    const std::size_t done = sequence.size();
    for (std::size_t i = moves.size(); i-- > 0;) {
      if (std::ranges::find(moves, moves[i].to, &Move::from) != moves.end()) continue;
      sequence.push_back(std::exchange(moves[i], moves.back()));
      moves.pop_back();
    }
    if (sequence.size() != done) continue;
    // Only rings are left. Once one is open, all of it is done before the next has to be.
    const Location spare = Location::in_register(registers.for_rings);
    sequence.push_back({spare, std::exchange(moves[0].from, spare), moves[0].type});
  }
  return sequence;
}

}  // namespace ccs::jit
