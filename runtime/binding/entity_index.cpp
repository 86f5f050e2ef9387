#include "runtime/binding/entity_index.h"

#include <cstdint>
#include <utility>

namespace ccs {

std::size_t EntityIndex::home_of(View view) const {
  constexpr std::uint64_t kMixer = 0x9E3779B97F4A7C15;
  const std::uint64_t sum =
      reinterpret_cast<std::uintptr_t>(view.entity) + reinterpret_cast<std::uintptr_t>(view.type);
  return wrap(static_cast<std::size_t>(sum * kMixer >> 32U));
}

std::size_t EntityIndex::place_of(View view) const {
  std::size_t place = home_of(view);
  while (entries_[place].object != 0 && entries_[place].view != view) place = wrap(place + 1);
  return place;
}

void EntityIndex::set(View view, Address object) {
  if (2 * size_ > mask_) {
    const std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(2 * entries_.size()));
    mask_ = entries_.size() - 1;
    for (const Entry& entry : old)
      if (entry.object != 0) entries_[place_of(entry.view)] = entry;
  }
  Entry& entry = entries_[place_of(view)];
  if (entry.object == 0) ++size_;
  entry = {view, object};
}

// Each later entry that had to pass the gap moves back into it.
void EntityIndex::erase(View view) {
  std::size_t gap = place_of(view);
  if (entries_[gap].object == 0) return;
  for (std::size_t next = wrap(gap + 1); entries_[next].object != 0; next = wrap(next + 1)) {
    if (wrap(next - home_of(entries_[next].view)) < wrap(next - gap)) continue;
    entries_[gap] = entries_[next];
    gap = next;
  }
  entries_[gap] = {};
  --size_;
}

}  // namespace ccs
