// What surrounds each save, restore and reload: no script may be running, and nothing is freed
// until the work is done.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "runtime/engine/engine_state.h"
#include "runtime/saves/problems.h"

namespace ccs::saves {

// While this exists nothing is freed, and the host's callbacks cannot call script.
class Standstill {
 public:
  explicit Standstill(EngineState& state) : state_(state), pause_(state.env.heap) {
    ++state.context.calls.refusals;
  }
  Standstill(const Standstill&) = delete;
  Standstill& operator=(const Standstill&) = delete;
  ~Standstill() { --state_.context.calls.refusals; }

 private:
  EngineState& state_;
  Heap::Pause pause_;
};

// Frees whichever state has been given up, also in cycles, if it may have entities to dispose of or
// objects that a weak reference could still reach.
inline void clean_up(EngineState& state) {
  let_go(state.context.calls.kept_until_return);
  if (state.context.count_entities() != 0 || !state.env.heap.watched_objects().empty())
    state.env.heap.collect();
  state.context.dispose_of_the_unreferenced();
}

inline void require_idle(const EngineState& state, std::string_view action) {
  if (state.context.calls.depth == 0 && state.context.calls.refusals == 0) return;
  throw_error(Problem::EngineBusy, "the engine cannot " + std::string(action) +
                                       " while a script is running: let that return or wait first");
}

template <typename Change>
auto change_state(EngineState& state, Change change) {
  // Both states have to fit at once.
  constexpr std::size_t kShareWorthCollecting = 8;
  if (state.env.heap.bytes_in_use() > state.env.arena.size() / kShareWorthCollecting)
    state.env.heap.collect();
  state.env.heap.collect_as_needed();

  decltype(change()) result;
  try {
    const Standstill standstill(state);
    result = change();
  } catch (...) {
    clean_up(state);
    throw;
  }
  clean_up(state);
  return result;
}

}  // namespace ccs::saves
