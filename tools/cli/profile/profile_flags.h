// The options with which a command profiles its run.
#pragma once

#include <string>
#include <vector>

#include "framework/profiling/profiler.h"
#include "tools/cli/command.h"

namespace ccs::tools {

// Without the options, none of these does anything.
class ProfileFlags {
 public:
  void declare(CLI::App& app);
  // `inputs` are the files that have been read.
  void begin(Engine& engine, const std::vector<std::string>& inputs);
  void report(Console& console) const { report(profiler_.profile(), console); }
  // For a run in another process.
  bool are_given() const { return prints_tables_ || !path_.empty(); }
  void report(const Profile& profile, Console& console) const;
  const std::string& path() const { return path_; }

 private:
  bool prints_tables_ = false;
  std::string path_;
  Profiler profiler_;
};

}  // namespace ccs::tools
