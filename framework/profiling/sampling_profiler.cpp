#include "framework/profiling/sampling_profiler.h"

#include <algorithm>

namespace ccs {

void SamplingProfiler::add(const Sample& sample) {
  const CodeSite& leaf = sample.calls.back();
  if (!leaf.module && left_out_.contains(leaf.function)) return;
  profile_.total += sample.time;
  site_for(sample.line, true).own += sample.time;
  site_for(leaf, false).own += sample.time;

  std::set<std::uint32_t> seen;  // A recursion counts once.
  std::uint32_t chain = 0;
  for (std::size_t depth = 0; depth < sample.calls.size(); ++depth) {
    Profile::Site& function = site_for(sample.calls[depth], false);
    if (seen.insert(function.code.number).second) function.total += sample.time;
    chain = profile_.chain_to(chain, function.code.number, depth);
  }
  profile_.chains[chain].own += sample.time;
}

void SamplingProfiler::add(const std::vector<RunCount>& counts) {
  for (const auto& [code, is_line, runs] : counts) {
    Profile::Site& site = site_for(code, is_line);
    site.count = std::max(site.count, runs);
  }
}

Profile::Site& SamplingProfiler::site_for(const CodeSite& code, bool is_line) {
  const auto [known, is_new] = numbers_.try_emplace({code.file, code.function, code.line, is_line},
                                                    static_cast<std::uint32_t>(numbers_.size()));
  if (is_new) profile_.sites.emplace_back(Profile::Site{code, is_line}).code.number = known->second;
  return profile_.sites[known->second];
}

}  // namespace ccs
