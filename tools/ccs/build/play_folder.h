// The folder that `ccs play` starts a game from. It has links to the files that the Editor has
// packed, and beside them our objects.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "ccscript/project.h"

namespace ccs::tools {

// Whatever cannot be written throws a Failure.
class PlayFolder {
 public:
  // Makes the folder. One that exists must be empty, or an earlier PlayFolder.
  explicit PlayFolder(std::string path);

  const std::string& path() const { return path_; }

  // Replaces the links. Returns the game's main file in this folder.
  std::string link_to(const std::string& main_file, const Project& project);

  // The project's data_fingerprint() as it was when this packed game was first linked.
  std::uint64_t data_fingerprint() const { return fingerprint_; }

 private:
  using Links = std::map<std::string, std::string>;  // From a name here to the file.

  void write_record(const Links& links) const;

  std::string path_;  // With a slash at its end.
  std::uint64_t packed_stamp_ = 0;
  std::uint64_t fingerprint_ = 0;
  Links links_;
};

}  // namespace ccs::tools
