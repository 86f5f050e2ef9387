// The options with which a command profiles its run.
#pragma once

#include <string>
#include <vector>

#include "framework/profiling/profiler.h"
#include "framework/profiling/sampling_profiler.h"
#include "tools/cli/command.h"

namespace ccs::tools {

// Without the options, none of these does anything.
class ProfileFlags {
 public:
  void declare(CLI::App& app);
  // Without --profile-exact, for a command that runs many engines.
  void declare_sampling(CLI::App& app);
  // `inputs` are the files that have been read.
  void begin(Engine& engine, const std::vector<std::string>& inputs);
  void report(Console& console) const {
    report(is_exact_ ? counted_.profile() : sampled_.profile(), console);
  }
  // For a run in another process.
  bool are_given() const { return prints_tables_ || is_exact_ || !path_.empty(); }
  bool is_exact() const { return is_exact_; }
  void report(const Profile& profile, Console& console) const;
  const std::string& path() const { return path_; }

 private:
  bool prints_tables_ = false;
  std::string path_;
  bool is_exact_ = false;
  Profiler counted_;
  SamplingProfiler sampled_;
};

}  // namespace ccs::tools
