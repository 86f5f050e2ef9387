// Notices that one of a build's files has been saved.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace ccs::tools {

class WatchedFiles {
 public:
  // Call it before reading the file, so that no change goes unseen. The file need not exist.
  void add(const std::string& path);
  // Returns once a file has changed and is no longer being written. No file is watched then.
  // It returns false as soon as `is_over` is true.
  bool wait_for_change(const std::function<bool()>& is_over = [] { return false; });

 private:
  bool take_changes();

  std::map<std::string, std::uint64_t> stamps_;
};

}  // namespace ccs::tools
