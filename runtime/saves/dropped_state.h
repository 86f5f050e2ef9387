// The state that reloads have dropped because a name had gone. An editor may leave a file empty or
// half written for a moment, so the state is kept, and given back once its name returns.
#pragma once

#include <list>
#include <set>
#include <string>
#include <vector>

#include "runtime/saves/remnant.h"

namespace ccs::saves {

struct Returned {
  std::vector<TaskId> tasks;  // They are waiting again.
  Diagnostics
      losses;  // Of what has come back to a changed place, and has not been reported before.
};

class DroppedState {
 public:
  // Past this many reloads with something left over, the oldest one's is forgotten.
  static constexpr std::size_t kMostRemnants = 64;

  // For after a reload, while nothing may be freed.
  void keep(Leftovers leftovers);
  // For the losses of each reload, so that giving state back does not repeat them.
  void note_reported(const Diagnostics& losses);

  // Likewise. `taken` are the names that the reload has given
  // to other state, whose old owners are forgotten.
  Returned give_back(EngineState& state, const Renames& renames,
                     const std::set<std::string>& taken);

  bool empty() const { return remnants_.empty(); }
  std::vector<std::string> describe() const;

 private:
  std::list<Remnant> remnants_;  // Oldest first.
  std::set<std::string> reported_;
};

}  // namespace ccs::saves
