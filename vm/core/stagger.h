// Functions that are called once in each frame all get hot in the same frame, which would have to
// compile them all. So each waits a little longer than the one before. Counting calls, and not
// time, keeps every run the same.
#pragma once

#include <algorithm>
#include <cstdint>

namespace ccs {

class Stagger {
 public:
  // How many more passes the next function has to make. The longest wait costs about as much as
  // compiling does.
  std::uint32_t next_delay(std::uint32_t threshold) {
    const std::uint64_t delay = std::uint64_t{threshold / kPlacesPerThreshold} * place_;
    place_ = (place_ + 1) % kPlaces;
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(delay, UINT32_MAX - threshold));
  }

 private:
  static constexpr std::uint32_t kPlaces = 256;
  static constexpr std::uint32_t kPlacesPerThreshold = 16;

  std::uint32_t place_ = 0;
};

}  // namespace ccs
