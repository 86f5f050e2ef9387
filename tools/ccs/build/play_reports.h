// The profile and the coverage of a game that is played on our VM.
#pragma once

#include <map>
#include <string>

#include "ccscript/project.h"
#include "tools/cli/profile/profile_flags.h"

namespace ccs::tools {

// `folder` is the one that the game is played in. These throw a Failure.
class PlayReports {
 public:
  void declare(CLI::App& app);
  bool are_wanted() const { return profile_flags_.are_given() || !coverage_path_.empty(); }
  bool wants_coverage() const { return !coverage_path_.empty(); }

  // Returns the environment variables that make the plugin measure.
  std::map<std::string, std::string> begin(const Project& project, const std::string& folder) const;
  // For when the game has ended.
  void write(const std::string& project, const std::string& folder, Console& console) const;

 private:
  ProfileFlags profile_flags_;
  std::string coverage_path_;
};

}  // namespace ccs::tools
