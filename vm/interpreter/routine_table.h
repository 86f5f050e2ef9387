// Holds the routine of each function, translates it when it is first needed, and finds the source
// of any place in translated code.
#pragma once

#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "vm/core/environment.h"
#include "vm/core/tier.h"
#include "vm/interpreter/dispatch.h"
#include "vm/interpreter/routine.h"
#include "vm/interpreter/translation.h"

namespace ccs::interpreter {

class RoutineTable {
 public:
  explicit RoutineTable(Environment& environment) : env_(environment) {}

  // Null unless it has been translated.
  [[gnu::always_inline]] const Routine* find(FunctionId function) const {
    const std::size_t index = number_of(function);
    const Routine* routine = index < routines_.size() ? routines_[index].get() : nullptr;
    return routine != nullptr && routine->was_translated ? routine : nullptr;
  }
  // The routine is ready, unless its function cannot be translated.
  const Routine& translated(FunctionId function) {
    const Routine* routine = find(function);
    return routine != nullptr ? *routine : build(routine_of(env_.program.function(function)), {});
  }
  // The same, but null while the function is not worth translating.
  [[gnu::always_inline]] const Routine* if_warm(FunctionId function) {
    const Routine* routine = find(function);
    return routine != nullptr ? routine : build_if_warm(env_.program.function(function));
  }
  // One that starts where a backward jump leads. It may be null.
  const Routine* from_loop(const Function& function, std::uint32_t position);

  // Drops the routines of a module that is about to be unlinked. No other module calls them.
  void forget(const Module& module);

  // Adds the place that this byte of code came from, and the calls that were inlined on the way.
  void list_places(CodePointer code, std::vector<CodePlace>& places) const;
  // For the return address of a call in which a task has been suspended.
  const WaitRecord& record_before(CodePointer return_address) const;

  // If set, the routines that are translated from now on stop at a spot once they have passed it
  // this many times.
  std::optional<std::uint32_t> hot_threshold;
  DispatchLoop loop = plain_loop();  // It may change only while there are no routines.

 private:
  class Encoder;

  struct SlotPool {
    std::vector<DataSpace::Block> blocks;
    Address next = 0;
    std::size_t left = 0;
    std::size_t bytes_of_code = 0;  // They count towards the memory limit too.
  };

  Routine& routine_of(const Function& function);
  const Routine* build_if_warm(const Function& function);
  const Routine& build(Routine& routine, std::optional<std::uint32_t> loop_start);
  void charge(const Function& function, std::size_t bytes);
  Address parameters_of(Routine& routine);
  Address allocate_slots(const Routine& routine, std::size_t count);

  Environment& env_;
  std::vector<std::unique_ptr<Routine>> routines_;                        // By FunctionId.
  std::map<FunctionId, std::map<std::uint32_t, Routine>> loop_routines_;  // By position.
  std::map<CodePointer, const Routine*> by_code_;
  std::unordered_map<const Module*, SlotPool> slot_pools_;
};

}  // namespace ccs::interpreter
