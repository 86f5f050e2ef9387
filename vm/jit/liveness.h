// Where each temporary is needed. Instructions are numbered through the order of the loops.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "vm/jit/lowered.h"

namespace ccs::jit {

constexpr std::size_t bank_of(Type type) { return type == Type::Float ? 1 : 0; }

class Liveness {
 public:
  struct LoopFacts {
    std::array<int, 2> pressure{};  // The most registers of each bank that it would like at once.
    bool has_calls = false;
    bool always_calls = false;
  };

  // Also marks the last use of each temporary on each path, and the results that have none.
  explicit Liveness(Lowered& function);

  const std::vector<TempId>& live_in(ir::BlockId block) const { return live_in_[block]; }
  bool is_used(TempId temp) const { return is_used_[temp]; }
  std::uint32_t start_of(ir::BlockId block) const { return starts_[loops_.place_of(block)]; }
  const LoopFacts& facts_of(ir::LoopId loop) const { return loop_facts_[loop]; }

  // How long it is until the temporary is wanted in a register. Leaving a loop counts as very long.
  std::uint64_t distance_to_use(TempId temp, ir::BlockId block, std::uint32_t position) const;
  // How often the loop wants it there, as a guess. It is 0 if never.
  std::uint64_t weight_in(const ir::Loop& loop, TempId temp) const;

 private:
  struct Use {
    std::uint32_t position;
    std::uint64_t weight_before;  // Of the earlier uses together.
  };

  void list_uses(Lowered& function);
  void note_use(TempId temp, ir::BlockId block, std::uint32_t position);
  void mark_last_uses(Lowered& function, ir::BlockId block);
  void gather_loop_facts(Lowered& function);
  const Use& first_use_from(TempId temp, std::uint32_t position) const;

  const ir::Loops& loops_;
  std::vector<std::uint32_t> starts_;  // By the place of a block. There is one more, for the end.
  IdVector<TempId, ir::BlockId> homes_;
  IdVector<TempId, std::vector<Use>> uses_;  // Each list ends with a use that never comes.
  IdVector<TempId, bool> is_used_;
  IdVector<TempId, ir::BlockId> live_in_block_;  // For mark_last_uses.
  IdVector<ir::BlockId, std::vector<TempId>> live_in_;
  IdVector<ir::LoopId, LoopFacts> loop_facts_;
};

}  // namespace ccs::jit
