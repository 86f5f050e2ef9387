#include "framework/profiling/profile.h"

namespace ccs {

std::uint32_t Profile::chain_to(std::uint32_t caller, std::uint32_t function, std::size_t depth) {
  // A recursion can make any number of chains.
  constexpr std::size_t kLongestChain = 128;
  constexpr std::size_t kMostChains = 100'000;
  if (depth >= kLongestChain) return caller;
  const std::uint64_t key = std::uint64_t{caller} << 32 | function;
  if (const auto known = chain_numbers.find(key); known != chain_numbers.end())
    return known->second;
  if (chains.size() >= kMostChains) return caller;
  chains.push_back({caller, function});
  return chain_numbers[key] = static_cast<std::uint32_t>(chains.size() - 1);
}

}  // namespace ccs
