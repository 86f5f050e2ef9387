// An empty folder among the system's temporary files, which goes with all that it holds.
#pragma once

#include <string>

namespace ccs::os {

class TemporaryFolder {
 public:
  // Throws Error if it cannot be made.
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace ccs::os
