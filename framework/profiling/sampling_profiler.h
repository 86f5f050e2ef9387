// Makes one profile of the samples of any number of engines.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "ccscript/profiling.h"
#include "framework/profiling/profile.h"

namespace ccs {

class SamplingProfiler {
 public:
  // This must outlive the engine's calls.
  Result<void> sample(Engine& engine) {
    return take_samples(engine, [this](const Sample& taken) { add(taken); });
  }
  void add(const Sample& sample);
  // For coverage. A line has run as often as the busiest of its sites.
  void add(const std::vector<RunCount>& counts);
  // For a bound function that waits for the player, whose own time is not the script's.
  void leave_out(const std::string& function) { left_out_.insert(function); }

  const Profile& profile() const { return profile_; }

 private:
  Profile::Site& site_for(const CodeSite& code, bool is_line);

  Profile profile_{.is_exact = false, .sites = {}, .allocations = {}, .chain_numbers = {}};
  std::map<std::tuple<std::string, std::string, std::uint32_t, bool>, std::uint32_t> numbers_;
  std::set<std::string> left_out_;
};

}  // namespace ccs
