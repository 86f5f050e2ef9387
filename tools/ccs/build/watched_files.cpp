#include "tools/ccs/build/watched_files.h"

#include <chrono>
#include <thread>
#include <utility>

#include "support/os/files.h"

namespace ccs::tools {

void WatchedFiles::add(const std::string& path) { stamps_.emplace(path, change_stamp(path)); }

bool WatchedFiles::take_changes() {
  bool has_changed = false;
  for (auto& [path, stamp] : stamps_) {
    const std::uint64_t before = std::exchange(stamp, change_stamp(path));
    has_changed = has_changed || stamp != before;
  }
  return has_changed;
}

// Editors save in several steps, between which a file may be empty or gone.
bool WatchedFiles::wait_for_change(const std::function<bool()>& is_over) {
  constexpr std::chrono::milliseconds kPause{100};
  for (; !take_changes(); std::this_thread::sleep_for(kPause)) {
    if (is_over()) return false;
  }
  do {
    std::this_thread::sleep_for(kPause);
  } while (take_changes());
  stamps_.clear();
  return true;
}

}  // namespace ccs::tools
