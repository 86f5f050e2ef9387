// Gives the enum values in the frames of a waiting task their new numbers. The sctoc says which
// locals hold one. Of the operands and arguments that wait for a call to return, it says only
// whether a function has any that are enums. If so, the task cannot go on if one of them has a
// number that has changed its meaning.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "runtime/saves/frame_analysis.h"
#include "runtime/saves/matching.h"
#include "vm/core/canonical_task.h"

namespace ccs::saves {

class FrameEnums {
 public:
  FrameEnums(const Snapshot& snapshot, Catalog& catalog, const Matching& matching,
             const SavedTask& saved, CanonicalTask& task);

  // For a frame whose function has been found unchanged. Gives the reason if the task cannot go on.
  std::optional<std::string> renumber(std::uint32_t index, const FrameState& state);

 private:
  bool renumber_value(LayoutId from, LayoutId to, std::span<std::uint8_t> bytes);
  bool has_doubtful_operand(std::uint32_t index, const FrameState& state, std::int64_t start,
                            std::int64_t end_of_locals) const;

  const Snapshot& snapshot_;
  Catalog& catalog_;
  const Matching& matching_;
  const SavedTask& saved_;
  CanonicalTask& task_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> addresses_;  // As in a Relocation.
};

}  // namespace ccs::saves
