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
  // How many times a function has to run through its length. Translating takes about four times as
  // long as the default does.
  std::uint32_t threshold = 0;

  void note_run(const Function& function, std::uint64_t words) {
    if (!heat_.contains(function.id)) heat_.resize(number_of(function.id) + 1);
    heat_[function.id] += words;
    debt_ -= std::min(debt_, words);
  }
  // Functions that start together get warm together. So that one frame does not translate them all,
  // the reference tier has to work for a while between any two.
  void note_translation(std::uint64_t words) { debt_ = threshold * (words + kOverhead); }

  bool is_warm(const Function& function) const { return has_run(function, 1); }
  // Taking over a running call needs a translation of its own, so the next call comes first.
  bool has_warm_loop(const Function& function) const { return has_run(function, 2); }

  void forget(const Module& module) {
    for (const Function& function : module.bodies)
      if (heat_.contains(function.id)) heat_[function.id] = 0;
  }

 private:
  // Translating an empty function costs as much as this many words more.
  static constexpr std::uint64_t kOverhead = 100;

  bool has_run(const Function& function, std::uint64_t times) const {
    const std::uint64_t heat = heat_.contains(function.id) ? heat_[function.id] : 0;
    return debt_ == 0 && heat >= times * threshold * (function.end - function.entry + kOverhead);
  }

  IdVector<FunctionId, std::uint64_t> heat_;
  std::uint64_t debt_ = 0;
};

}  // namespace ccs
