// Holds the routine of each function, translates it when it is first needed, and finds the source
// of any place in translated code.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "vm/environment.h"
#include "vm/executor.h"
#include "vm/interpreter/routine.h"
#include "vm/interpreter/translation.h"

namespace ccs::interpreter {

class RoutineTable {
 public:
  explicit RoutineTable(Environment& environment) : env_(environment) {}

  // The routine is ready, unless its function cannot be translated.
  const Routine& translated(const Function& function) {
    Routine& routine = routine_of(function);
    if (routine.code.empty() && !routine.is_refused) build(routine);
    return routine;
  }

  // Adds the place that this byte of code came from, and the calls that were inlined on the way.
  void list_places(CodePointer code, std::vector<CodePlace>& places) const;

 private:
  class Encoder;

  Routine& routine_of(const Function& function);
  void build(Routine& routine);
  Address parameters_of(Routine& routine);
  Address allocate_slots(std::size_t count);

  Environment& env_;
  std::deque<Routine> routines_;  // By FunctionId. Code points to them, so they never move.
  std::map<CodePointer, const Routine*> by_code_;
  Address free_slots_ = 0;
  std::size_t free_slot_count_ = 0;
};

}  // namespace ccs::interpreter
