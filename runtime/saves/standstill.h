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
  explicit Standstill(detail::Host& host) : host_(host), pause_(host.env.heap) {
    ++host.disposal_depth;
  }
  Standstill(const Standstill&) = delete;
  Standstill& operator=(const Standstill&) = delete;
  ~Standstill() { --host_.disposal_depth; }

 private:
  detail::Host& host_;
  Heap::Pause pause_;
};

// Frees whichever state has been given up, also in cycles, if it may have entities to dispose of or
// objects that a weak reference could still reach.
inline void clean_up(detail::Host& host) {
  detail::let_go(host.kept_until_return);
  if (!host.objects_by_entity.empty() || !host.env.heap.watched_objects().empty())
    host.env.heap.collect();
  host.dispose_of_the_unreferenced();
}

inline void require_idle(const detail::Host& host, std::string_view action) {
  if (host.call_depth == 0 && host.disposal_depth == 0) return;
  throw_error(Problem::EngineBusy, "the engine cannot " + std::string(action) +
                                       " while a script is running: let that return or wait first");
}

template <typename Change>
auto change_state(detail::Host& host, Change change) {
  // Both states have to fit at once.
  constexpr std::size_t kShareWorthCollecting = 8;
  if (host.env.heap.bytes_in_use() > host.env.arena.size() / kShareWorthCollecting)
    host.env.heap.collect();
  host.env.heap.collect_as_needed();

  decltype(change()) result;
  try {
    const Standstill standstill(host);
    result = change();
  } catch (...) {
    clean_up(host);
    throw;
  }
  clean_up(host);
  return result;
}

}  // namespace ccs::saves
