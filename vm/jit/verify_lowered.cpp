// Checks lowered code, before and after its registers are allocated. The second check runs the code
// on names instead of values: it follows which temporaries each register and slot holds on every
// path, and finds out whether each input is where the allocator says that it is.
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "vm/ir/verify.h"
#include "vm/jit/lowered.h"

namespace ccs::jit {
namespace {

// The location holds the temporary or, if that is None, the constant.
struct Holding {
  Location at;
  TempId temp;
  Word constant = 0;

  auto key() const { return std::tuple(at.kind, at.number, temp, constant); }
  bool operator<(const Holding& other) const { return key() < other.key(); }
};
using Holdings = std::set<Holding>;

class AllocationVerifier {
 public:
  AllocationVerifier(const Lowered& function, const RegisterFile& registers)
      : function_(function), check_(function.graph, "allocate_registers") {
    const std::vector<TempId>& parameters = function.blocks[ir::BlockId::Entry].parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      now_.insert({Location::in_register(registers.for_arguments[i]), parameters[i]});
    }
    reach(ir::BlockId::Entry);
  }

  // What is known at the start of a block only shrinks, so no early finding is a false one.
  void run() {
    while (!pending_.empty()) {
      const ir::BlockId block = function_.loops.order()[pending_.extract(pending_.begin()).value()];
      now_ = starts_[block];
      for (const Step& step : function_.blocks[block].steps) {
        for (const Move& move : step.moves) perform(move);
        if (step.instruction.code == Code::Jump) {
          pass_arguments(step.instruction, function_.graph[block].successors[0]);
        } else {
          perform(step.instruction);
        }
      }
      for (const ir::BlockId next : function_.graph[block].successors) reach(next);
    }
  }

 private:
  void reach(ir::BlockId block) {
    const auto [start, is_new] = starts_.try_emplace(block, now_);
    const auto is_lost = [&](const Holding& holding) { return !now_.contains(holding); };
    if (is_new || std::erase_if(start->second, is_lost) != 0) {
      pending_.insert(function_.loops.place_of(block));
    }
  }

  Holdings::const_iterator first_in(Location location) const {
    return now_.lower_bound({location, TempId{}});
  }

  void overwrite(Location location) {
    for (auto held = first_in(location); held != now_.end() && held->at == location;) {
      held = now_.erase(held);
    }
  }

  void perform(const Move& move) {
    std::vector<Holding> moved;
    if (move.from.is_constant()) moved.push_back({move.to, TempId::None, move.from.number});
    for (auto held = first_in(move.from); held != now_.end() && held->at == move.from; ++held) {
      moved.push_back({move.to, held->temp, held->constant});
    }
    overwrite(move.to);
    now_.insert(moved.begin(), moved.end());
  }

  void perform(const Instruction& instruction) {
    const CodeKind kind = info(instruction.code).kind;
    for (const Location spare : instruction.spares) overwrite(spare);
    if (kind == CodeKind::Stepwise || kind == CodeKind::MayCall) overwrite(instruction.to);
    for (const Input& input : instruction.inputs) {
      if (input.temp == TempId::None) continue;
      check_.require(now_.contains({input.at, input.temp}), "an input is where it is read from");
      check_.require(input.need != Input::Need::Register || input.at.is_register(),
                     "an input that needs a register has one");
    }
    if (kind == CodeKind::Calls) {
      std::erase_if(now_, [](const Holding& held) { return held.at.is_register(); });
    }
    if (instruction.result == TempId::None) return;
    overwrite(instruction.to);
    now_.insert({instruction.to, instruction.result});
  }

  // Whatever holds an argument holds its parameter from now on.
  void pass_arguments(const Instruction& jump, ir::BlockId target) {
    const std::vector<TempId>& parameters = function_.blocks[target].parameters;
    std::multimap<std::pair<TempId, Word>, TempId> passed;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Input& argument = jump.inputs[i];
      const Word constant = argument.temp == TempId::None ? argument.at.number : 0;
      passed.emplace(std::pair(argument.temp, constant), parameters[i]);
    }
    const std::set<TempId> renewed(parameters.begin(), parameters.end());
    for (const Holding& held : std::exchange(now_, {})) {
      if (!renewed.contains(held.temp)) now_.insert(held);
      for (auto [at, end] = passed.equal_range({held.temp, held.constant}); at != end; ++at) {
        now_.insert({held.at, at->second});
      }
    }
  }

  const Lowered& function_;
  ir::InvariantCheck check_;
  std::map<ir::BlockId, Holdings> starts_;
  std::set<std::size_t> pending_;  // The places of blocks.
  Holdings now_;
};

}  // namespace

void verify_lowering(const Lowered& function) {
  ir::InvariantCheck check(function.graph, "lower");
  for (const ir::BlockId block : function.graph.order) {
    for (const TempId temp : function.blocks[block].parameters)
      check.define(number_of(temp), block);
    for (const Step& step : function.blocks[block].steps) {
      for (const Input& input : step.instruction.inputs) {
        if (input.temp != TempId::None) check.use(number_of(input.temp), block);
      }
      const TempId result = step.instruction.result;
      if (result != TempId::None) check.define(number_of(result), block);
    }
  }
}

void verify_allocation(const Lowered& function, const RegisterFile& registers) {
  AllocationVerifier(function, registers).run();
}

}  // namespace ccs::jit
