// Finds what a misspelt name was meant to be, for "did you mean".
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace ccs {

class NearestName {
 public:
  explicit NearestName(std::string_view wanted);

  // Of candidates that are equally near, the first in byte order wins, so that the answer does not
  // depend on the order of a hash table.
  void consider(std::string_view candidate);

  // Empty if no candidate was near enough to be worth suggesting.
  const std::string& best() const { return best_; }
  // For the end of a message. Empty likewise.
  std::string as_question() const { return best_.empty() ? "" : "; did you mean '" + best_ + "'?"; }

 private:
  std::string wanted_;
  std::string best_;
  std::size_t best_distance_;
};

}  // namespace ccs
