// Counts how often each function is called and each LINENUM is run. Every tier adds to the same
// counters, so coverage needs no hooks.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "linker/module.h"
#include "support/ids.h"

namespace ccs {

class LineCounts {
 public:
  struct Site {
    std::string file;
    std::string function;
    std::uint32_t line;
    std::uint32_t position;
    bool is_line;  // Otherwise it stands for the calls of the function.

    auto operator<=>(const Site&) const = default;
  };
  using Runs = std::map<Site, std::uint64_t>;

  // A counter keeps its address until its module is forgotten.
  std::uint64_t& of_line(const Function& function, std::uint32_t position) {
    return counters_of(function)[position - function.entry];
  }
  std::uint64_t& of_calls(const Function& function) { return counters_of(function).back(); }

  // Its counts stay.
  void forget(const Module& module);
  // Of the sites that have run.
  Runs runs() const;

 private:
  struct Counters {
    const Function* function = nullptr;
    std::vector<std::uint64_t> by_word{};
  };

  std::vector<std::uint64_t>& counters_of(const Function& function);
  static void add(const Counters& counters, Runs& runs);

  IdVector<FunctionId, Counters> counters_;
  Runs forgotten_;
};

}  // namespace ccs
