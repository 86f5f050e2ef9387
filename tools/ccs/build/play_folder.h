// The folder that `ccs play` starts a game from. It has links to the files that the Editor has
// packed, and beside them our objects.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "ccscript/project.h"

namespace ccs::tools {

// Whatever cannot be written throws a Failure.
class PlayFolder {
 public:
  // A folder that exists must be empty, or an earlier PlayFolder.
  PlayFolder(std::string path, Project project);

  const std::string& path() const { return path_; }

  // Replaces the links. Returns the game's main file in this folder.
  std::string link_to(const std::string& main_file);

  // The project's data_fingerprint() as it was when this packed game was first linked.
  std::uint64_t data_fingerprint() const { return fingerprint_; }

 private:
  using Files = std::map<std::string, std::string>;  // From a name here to the file.

  void remove_links_except(const Files& files);
  void write_record() const;

  std::string path_;  // With a slash at its end.
  Project project_;
  std::uint64_t fingerprint_ = 0;
  std::map<std::uint64_t, std::uint64_t> fingerprints_;  // By the change_stamp() of a main file.
  std::map<std::string, std::uint64_t> links_;           // Each with its change_stamp().
};

}  // namespace ccs::tools
