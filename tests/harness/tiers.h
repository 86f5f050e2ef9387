// The tiers that tests compare.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ccscript/engine.h"

namespace ccs::test {

// So low that most scripts change tiers, in the middle of their loops too.
inline constexpr std::uint32_t kTinyThreshold = 2;

inline std::string_view name_of(EngineKind kind) {
  switch (kind) {
    case EngineKind::Tiered: return "tiered";
    case EngineKind::Jit: return "jit";
    case EngineKind::Interpreter: return "interpreter";
    default: return "reference";
  }
}

// All that can run here, the reference tier first.
inline std::vector<EngineKind> all_tiers() {
  std::vector kinds = {EngineKind::Reference, EngineKind::Interpreter, EngineKind::Tiered};
  if (check_jit()) kinds.push_back(EngineKind::Jit);
  return kinds;
}

inline EngineOptions on_tier(EngineKind kind, EngineOptions options = {}) {
  options.kind = kind;
  options.jit_threshold = kTinyThreshold;
  options.translation_threshold = kind == EngineKind::Tiered ? 1 : 0;
  options.verifies_translations = true;
  return options;
}

}  // namespace ccs::test
