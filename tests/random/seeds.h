// Which seeds a test runs. For a longer run, or for the one seed that failed:
//
//   CCS_RANDOM_SEED=5000 CCS_RANDOM_COUNT=100000 build/release/tests/random_tests
//
// With CCS_RANDOM_SECONDS, each test takes one seed after another for that long instead.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>

namespace ccs::test {

struct Seeds {
  explicit Seeds(std::uint64_t usual_count)
      : first(setting("CCS_RANDOM_SEED", 1)),
        end(first + setting("CCS_RANDOM_COUNT", usual_count)),
        are_many(end - first >= usual_count) {}

  bool go_on_with(std::uint64_t seed) const {
    if (duration.count() == 0) return seed < end;
    return std::chrono::steady_clock::now() - start < duration;
  }

  static std::uint64_t setting(const char* variable, std::uint64_t otherwise) {
    const char* text = std::getenv(variable);
    return text != nullptr ? std::stoull(text) : otherwise;
  }

  std::uint64_t first;
  std::uint64_t end;
  bool are_many;  // Enough to expect every kind of outcome.
  std::chrono::seconds duration{setting("CCS_RANDOM_SECONDS", 0)};
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

// The standard distributions differ between libraries; the engine does not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  unsigned below(std::size_t limit) { return static_cast<unsigned>(bits_() % limit); }
  bool one_in(unsigned count) { return below(count) == 0; }
  template <typename Items>
  auto& pick(Items& items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937_64 bits_;
};

}  // namespace ccs::test
