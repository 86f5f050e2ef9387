// Finds the layout of a struct or an array in the heap.
//
// The heap knows an object of dialect 4 by name, and the rtti of some module has its fields. Of an
// object of dialect 3 it knows only the size, so its layout is that of the variable or field that
// leads to it. That dialect has no downcast, so no script can see more of the object than that.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "runtime/saves/catalog.h"

namespace ccs::saves {

struct Shape {
  std::uint32_t type = 0;  // An index in Snapshot::types.
  bool is_array = false;
  std::vector<Slot> slots{};  // Of the struct, or of each element.
};

inline bool is_untyped(TypeId type) { return type < TypeId::String; }

class Shapes {
 public:
  Shapes(Catalog& catalog, std::vector<ObjectType>& types)
      : catalog_(catalog),
        layouts_(catalog.layouts()),
        env_(catalog.engine_state().env),
        types_(types) {}

  // `slot` is the layout of the handle that has led to the object.
  [[gnu::always_inline]] const Shape& of(ObjectHeader header, LayoutId slot) {
    const Key key{header.type, header.length == 0 ? header.size : header.size / header.length,
                  slot};
    if (number_of(header.type) >= recent_.size()) recent_.resize(number_of(header.type) + 1);
    auto& [recent_key, shape] = recent_[number_of(header.type)];
    if (shape == nullptr || recent_key != key) {
      shape = &find(key);
      recent_key = key;
    }
    return *shape;
  }

  // Whether the first says more of an object than the second.
  bool is_better(std::uint32_t type, std::uint32_t than) const;

 private:
  struct Key {
    TypeId type;
    std::uint32_t size;  // Of the struct or of an element. 0 for an empty array.
    LayoutId slot;

    auto operator<=>(const Key&) const = default;
  };

  const Shape& find(Key key);
  std::optional<ObjectType> infer_from_slot(Key key) const;
  std::optional<ObjectType> look_up(Key key, std::uint32_t module);
  ObjectType opaque(Key key, bool is_array);
  std::vector<LayoutId> untyped_structs_of_size(std::uint32_t size);
  std::vector<LayoutId> enums_of_untyped_arrays();

  Catalog& catalog_;
  Layouts& layouts_;
  Environment& env_;
  std::vector<ObjectType>& types_;
  std::map<Key, Shape> shapes_;
  std::vector<std::pair<Key, const Shape*>> recent_;  // By TypeId.
};

}  // namespace ccs::saves
