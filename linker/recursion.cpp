#include "linker/recursion.h"

#include <algorithm>

namespace ccs {

// Tarjan's algorithm, with a stack of its own: a chain of calls can be of any length.
std::vector<std::uint32_t> find_recursion_groups(
    const std::vector<std::vector<std::uint32_t>>& callees) {
  constexpr std::uint32_t kNone = ~0U;
  struct Visit {
    std::uint32_t function;
    std::size_t next_callee = 0;
  };
  std::vector<std::uint32_t> group(callees.size(), kNone);
  std::vector<std::uint32_t> order(callees.size(), kNone);
  std::vector<std::uint32_t> lowest(callees.size());  // The least order that a function leads to.
  std::vector<std::uint32_t> ungrouped;
  std::vector<Visit> path;
  std::uint32_t visited = 0;

  const auto enter = [&](std::uint32_t function) {
    order[function] = lowest[function] = visited++;
    ungrouped.push_back(function);
    path.push_back({function});
  };
  const auto leave = [&](std::uint32_t function) {
    path.pop_back();
    if (lowest[function] != order[function]) {
      std::uint32_t& of_caller = lowest[path.back().function];
      of_caller = std::min(of_caller, lowest[function]);
      return;
    }
    while (group[function] == kNone) {
      group[ungrouped.back()] = function;
      ungrouped.pop_back();
    }
  };

  for (std::uint32_t root = 0; root < callees.size(); ++root) {
    if (order[root] == kNone) enter(root);
    while (!path.empty()) {
      const std::uint32_t function = path.back().function;
      if (path.back().next_callee == callees[function].size()) {
        leave(function);
        continue;
      }
      const std::uint32_t callee = callees[function][path.back().next_callee++];
      if (order[callee] == kNone) {
        enter(callee);
      } else if (group[callee] == kNone) {
        lowest[function] = std::min(lowest[function], order[callee]);
      }
    }
  }
  return group;
}

}  // namespace ccs
