// Says when a function is worth translating. Most of a game's code runs so seldom that translating
// it would cost more than it ever saves, so each function starts on the reference tier.
//
// Work is counted in words of bytecode, and not in time, which keeps every run the same.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "linker/module.h"
#include "support/ids.h"

namespace ccs {

class WarmUp {
 public:
  // How many times a function has to run through its length. Translating takes as long as some 80.
  std::uint32_t threshold = 0;

  void note_call(const Function& function) {
    Heat& heat = heat_of(function);
    heat.at_last_call = heat.words;
  }
  void note_run(const Function& function, std::uint64_t words) {
    heat_of(function).words += words;
    debt_ -= std::min(debt_, words);
  }
  // Functions that start together get warm together. So that one frame does not translate them all,
  // the reference tier has to work for a while between any two.
  void note_translation(std::uint64_t words) {
    debt_ = kPauseFactor * threshold * (words + kOverhead);
  }

  bool is_warm(const Function& function) const {
    return repays(function, heat_or_none(function).words);
  }
  // Taking over a running call needs a translation of its own, so the next call comes first.
  bool has_warm_loop(const Function& function) const {
    const Heat heat = heat_or_none(function);
    return repays(function, (heat.words - heat.at_last_call) / 2);
  }

  void forget(const Module& module) {
    for (const Function& function : module.bodies)
      if (heat_.contains(function.id)) heat_[function.id] = {};
  }

 private:
  // Translating an empty function costs as much as this many words more.
  static constexpr std::uint64_t kOverhead = 100;
  static constexpr std::uint64_t kPauseFactor = 3;

  struct Heat {
    std::uint64_t words = 0;
    std::uint64_t at_last_call = 0;
  };

  Heat& heat_of(const Function& function) {
    if (!heat_.contains(function.id)) heat_.resize(number_of(function.id) + 1);
    return heat_[function.id];
  }
  Heat heat_or_none(const Function& function) const {
    return heat_.contains(function.id) ? heat_[function.id] : Heat();
  }
  bool repays(const Function& function, std::uint64_t words) const {
    return debt_ == 0 && words >= threshold * (function.end - function.entry + kOverhead);
  }

  IdVector<FunctionId, Heat> heat_;
  std::uint64_t debt_ = 0;
};

}  // namespace ccs
