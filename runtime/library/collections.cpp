// Dictionary and Set. Both are one hash table, of which a Set leaves the values empty. Order only
// shows when the items are listed, so that is when a sorted one is sorted.
#include <algorithm>
#include <memory>
#include <unordered_map>
#include <vector>

#include "runtime/library/library.h"
#include "runtime/library/text.h"

namespace ccs {
namespace {

class Table final : public HostData {
 public:
  struct Item {
    std::string spelling;  // Of the key, as it was first given.
    std::string value;
    std::uint64_t age;
  };

  Table(Library& library, std::int32_t sort_style, std::int32_t compare_style)
      : env_(library.env),
        folded_(library.scratch),
        is_sorted_(sort_style != 0),
        ignores_case_(Comparer(library, compare_style).ignores_case()),
        compare_style_(compare_style) {
    charge(sizeof *this);
  }
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table() override { refund(charged_); }

  bool is_sorted() const { return is_sorted_; }
  std::int32_t compare_style() const { return compare_style_; }
  std::size_t size() const { return items_.size(); }

  const Item* find(std::string_view key) {
    const auto found = items_.find(fold(key));
    return found != items_.end() ? &found->second : nullptr;
  }

  // Says whether the key is new.
  bool set(std::string_view key, std::string_view value) {
    const std::string_view folded = fold(key);
    const auto found = items_.find(folded);
    if (found == items_.end()) {
      charge(cost_of(key, value));
      items_.emplace(folded, Item{std::string(key), std::string(value), next_age_++});
      return true;
    }
    charge(value.size());
    refund(found->second.value.size());
    std::string(value).swap(found->second.value);  // Assigning would keep a large old buffer.
    return false;
  }

  bool remove(std::string_view key) {
    const auto found = items_.find(fold(key));
    if (found == items_.end()) return false;
    refund(cost_of(found->second.spelling, found->second.value));
    items_.erase(found);
    return true;
  }

  void clear() {
    items_ = Items();
    refund(charged_ - sizeof *this);
  }

  // Unsorted items come in the order in which they were added, the same on every platform.
  std::vector<const Item*> list() const {
    std::vector<const Items::value_type*> entries;
    entries.reserve(items_.size());
    for (const auto& entry : items_) entries.push_back(&entry);
    std::ranges::sort(entries, [&](const auto* a, const auto* b) {
      return is_sorted_ ? a->first < b->first : a->second.age < b->second.age;
    });
    std::vector<const Item*> items;
    items.reserve(entries.size());
    for (const auto* entry : entries) items.push_back(&entry->second);
    return items;
  }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  using Items = std::unordered_map<std::string, Item, Hash, std::equal_to<>>;

  static std::size_t cost_of(std::string_view key, std::string_view value) {
    constexpr std::size_t kNodeOverhead = 4 * sizeof(void*);
    return sizeof(Items::value_type) + kNodeOverhead + 2 * key.size() + value.size();
  }

  void charge(std::size_t bytes) {
    env_.heap.charge(bytes);
    charged_ += bytes;
  }
  void refund(std::size_t bytes) {
    env_.heap.refund(bytes);
    charged_ -= bytes;
  }

  std::string_view fold(std::string_view key) {
    if (!ignores_case_) return key;
    folded_.clear();
    append_in_case(folded_, key, LetterCase::Lower, env_.strings.is_utf8());
    return folded_;
  }

  Environment& env_;
  std::string& folded_;
  bool is_sorted_;
  bool ignores_case_;
  std::int32_t compare_style_;
  Items items_;
  std::uint64_t next_age_ = 0;
  std::size_t charged_ = 0;
};

Table& table_of(Library& library, This self) {
  auto* table = dynamic_cast<Table*>(library.env.heap.host_data(self.address));
  if (table == nullptr) {
    throw Fault{FaultKind::InvalidAddress, "the object is neither a Dictionary nor a Set"};
  }
  return *table;
}

Handle create(Library& library, std::string_view type, std::int32_t sort_style,
              std::int32_t compare_style) {
  return {library.env.heap.new_host_object(
      library.env.types.host_type(type),
      std::make_unique<Table>(library, sort_style, compare_style))};
}

Handle create_dictionary(Library& library, std::int32_t sort_style, std::int32_t compare_style) {
  return create(library, "Dictionary", sort_style, compare_style);
}

Handle create_set(Library& library, std::int32_t sort_style, std::int32_t compare_style) {
  return create(library, "Set", sort_style, compare_style);
}

std::int32_t item_count(Library& library, This self) {
  return static_cast<std::int32_t>(table_of(library, self).size());
}

bool sort_style_of(Library& library, This self) { return table_of(library, self).is_sorted(); }

std::int32_t compare_style_of(Library& library, This self) {
  return table_of(library, self).compare_style();
}

bool contains(Library& library, This self, std::string_view key) {
  return table_of(library, self).find(key) != nullptr;
}

bool remove_item(Library& library, This self, std::string_view key) {
  return table_of(library, self).remove(key);
}

void clear(Library& library, This self) { table_of(library, self).clear(); }

Handle get(Library& library, This self, std::string_view key) {
  const Table::Item* item = table_of(library, self).find(key);
  return {item != nullptr ? library.env.strings.create(item->value) : 0};
}

bool set(Library& library, This self, Handle key, Handle value) {
  if (key.address == 0) return false;
  const Strings& strings = library.env.strings;
  if (value.address == 0) {
    table_of(library, self).remove(strings.bytes_at(key.address));
  } else {
    table_of(library, self).set(strings.bytes_at(key.address), strings.bytes_at(value.address));
  }
  return true;
}

bool add(Library& library, This self, Handle item) {
  return item.address != 0 &&
         table_of(library, self).set(library.env.strings.bytes_at(item.address), "");
}

template <std::string Table::Item::*Part>
Handle list(Library& library, This self) {
  const std::vector<const Table::Item*> items = table_of(library, self).list();
  if (items.empty()) return {0};
  return library.new_string_array(
      items.size(), [&](std::size_t i) -> std::string_view { return items[i]->*Part; });
}

}  // namespace

void define_collections(Library& library) {
  for (const std::string type : {"Dictionary::", "Set::"}) {
    library.define<item_count>(type + "get_ItemCount");
    library.define<sort_style_of>(type + "get_SortStyle");
    library.define<compare_style_of>(type + "get_CompareStyle");
    library.define<contains>(type + "Contains");
    library.define<remove_item>(type + "Remove");
    library.define<clear>(type + "Clear");
  }
  library.define<create_dictionary>("Dictionary::Create");
  library.define<get>("Dictionary::Get");
  library.define<set>("Dictionary::Set");
  library.define<list<&Table::Item::spelling>>("Dictionary::GetKeysAsArray");
  library.define<list<&Table::Item::value>>("Dictionary::GetValuesAsArray");

  library.define<create_set>("Set::Create");
  library.define<add>("Set::Add");
  library.define<list<&Table::Item::spelling>>("Set::GetItemsAsArray");
}

}  // namespace ccs
