// Where the time of a run has gone.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "ccscript/debugging.h"

namespace ccs {

struct Profile {
  using Time = std::chrono::nanoseconds;

  // Of a function or a line. One that never ran has no name.
  struct Site {
    CodeSite code{};
    bool is_line = false;
    std::uint64_t count = 0;
    Time own{};    // A line's includes the library functions that it calls.
    Time total{};  // Of a function, with its callees.
  };
  // A function, as reached through one chain of calls. Each comes after its caller.
  struct Chain {
    std::uint32_t caller = 0;
    std::uint32_t function = 0;
    Time own{};
  };
  struct Allocations {
    std::uint64_t objects = 0;
    std::uint64_t bytes = 0;
  };

  // The number of the chain, which is made if it is new. Past a limit, a call's time stays with its
  // caller's chain.
  std::uint32_t chain_to(std::uint32_t caller, std::uint32_t function, std::size_t depth);

  bool is_exact = true;  // Otherwise it is made of samples, and has no counts or allocations.
  Time total{};
  std::vector<Site> sites;                // By CodeSite::number.
  std::vector<Chain> chains = {Chain()};  // The first stands for the host.
  std::map<std::string, Allocations, std::less<>> allocations;
  std::unordered_map<std::uint64_t, std::uint32_t> chain_numbers;  // By caller and function.
};

}  // namespace ccs
