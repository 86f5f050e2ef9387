// Finds the script object of an entity by the entity's address. Entities come and go by the
// thousand in a frame, so this is one flat table, which allocates nothing for each.
#pragma once

#include <cstddef>
#include <vector>

#include "ccscript/raw.h"
#include "vm/base/word.h"

namespace ccs {

class EntityIndex {
 public:
  // An entity as its own type, or as one of its bases.
  struct View {
    const void* entity = nullptr;
    raw::TypeKey type = nullptr;

    bool operator==(const View&) const = default;
  };

  std::size_t size() const { return size_; }
  // Null if there is none.
  Address find(View view) const { return entries_[place_of(view)].object; }
  void set(View view, Address object);
  void erase(View view);

  // Calls visit(view, object), in no particular order.
  template <typename Visitor>
  void for_each(Visitor visit) const {
    for (const auto& [view, object] : entries_)
      if (object != 0) visit(view, object);
  }

 private:
  static constexpr std::size_t kLeastCapacity = 16;

  struct Entry {
    View view;
    Address object = 0;  // Null in an empty place.
  };

  std::size_t wrap(std::size_t place) const { return place & mask_; }
  std::size_t home_of(View view) const;
  // Where it is, or else where it would go.
  std::size_t place_of(View view) const;

  std::vector<Entry> entries_{kLeastCapacity};  // A power of two of them, at most half in use.
  std::size_t mask_ = kLeastCapacity - 1;
  std::size_t size_ = 0;
};

}  // namespace ccs
