// Finds which functions can call each other in a circle.
#pragma once

#include <cstdint>
#include <vector>

namespace ccs {

// callees[f] lists what function f calls. Gives each function the number of a member of its
// strongly connected component.
std::vector<std::uint32_t> find_recursion_groups(
    const std::vector<std::vector<std::uint32_t>>& callees);

}  // namespace ccs
