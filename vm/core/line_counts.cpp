#include "vm/core/line_counts.h"

#include <utility>

namespace ccs {

std::vector<std::uint64_t>& LineCounts::counters_of(const Function& function) {
  if (!counters_.contains(function.id)) counters_.resize(number_of(function.id) + 1);
  Counters& counters = counters_[function.id];
  if (counters.function == nullptr) {
    counters = {&function, std::vector<std::uint64_t>(function.end - function.entry + 1)};
  }
  return counters.by_word;
}

void LineCounts::add(const Counters& counters, Runs& runs) {
  if (counters.function == nullptr) return;
  const Function& function = *counters.function;
  const std::string name = function.name();
  for (std::uint32_t at = function.entry; at <= function.end; ++at) {
    const std::uint64_t count = counters.by_word[at - function.entry];
    if (count == 0) continue;
    const bool is_line = at != function.end;
    Place place = function.module->place_at(is_line ? at : function.entry);
    runs[{std::move(place.file), name, place.line, at, is_line}] += count;
  }
}

void LineCounts::forget(const Module& module) {
  for (const Function& function : module.bodies) {
    if (counters_.contains(function.id)) add(std::exchange(counters_[function.id], {}), forgotten_);
  }
}

LineCounts::Runs LineCounts::runs() const {
  Runs all = forgotten_;
  for (const Counters& counters : counters_) add(counters, all);
  return all;
}

}  // namespace ccs
