#include "support/nearest_name.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace ccs {
namespace {

// Comparing is quadratic, and nobody mistypes a name this long.
constexpr std::size_t kLongestName = 128;

bool same_letter(char a, char b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return lower(a) == lower(b);
}

// Insertions, deletions, changes and swaps of neighbours. Letter case is free.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = same_letter(a[i - 1], b[j - 1]) ? 0 : 1;
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + change});
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

NearestName::NearestName(std::string_view wanted)
    : wanted_(wanted), best_distance_((wanted.size() + 1) / 3) {}

void NearestName::consider(std::string_view candidate) {
  const auto [shorter, longer] = std::minmax({candidate.size(), wanted_.size()});
  if (longer > kLongestName || longer - shorter > best_distance_ || candidate == wanted_) return;
  const std::size_t distance = edit_distance(wanted_, candidate);
  if (distance < best_distance_ ||
      (distance == best_distance_ && (best_.empty() || candidate < best_))) {
    best_ = candidate;
    best_distance_ = distance;
  }
}

}  // namespace ccs
