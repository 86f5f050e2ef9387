// The options with which a command profiles its run.
#pragma once

#include <string>
#include <vector>

#include "tools/cli/command.h"
#include "tools/cli/profile/profiler.h"

namespace ccs::tools {

// Without the options, none of these does anything.
class ProfileFlags {
 public:
  void declare(CLI::App& app);
  // `inputs` are the files that have been read.
  void begin(Engine& engine, const std::vector<std::string>& inputs);
  void report(Console& console) const;
  const std::string& path() const { return path_; }

 private:
  bool prints_tables_ = false;
  std::string path_;
  Profiler profiler_;
};

}  // namespace ccs::tools
