// Dictionary and Set. Both are a TextTable, of which a Set leaves the values null.
#include <memory>
#include <typeinfo>
#include <vector>

#include "runtime/library/library.h"
#include "runtime/library/text_table.h"

namespace ccs {
namespace {

TextTable& table_of(Library& library, This self) {
  HostData* data = library.env.heap.host_data(self.address);
  if (data == nullptr || typeid(*data) != typeid(TextTable)) {
    throw Fault{Problem::InvalidAddress, "the object is neither a Dictionary nor a Set"};
  }
  return static_cast<TextTable&>(*data);
}

Handle create(Library& library, std::string_view type, std::int32_t sort_style,
              std::int32_t compare_style) {
  return {library.env.heap.new_host_object(
      library.env.types.host_type(type),
      std::make_unique<TextTable>(library, sort_style, compare_style))};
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
  const TextTable::Entry* entry = table_of(library, self).find(key);
  return {entry != nullptr ? entry->value : 0};
}

bool set(Library& library, This self, Handle key, Handle value) {
  if (key.address == 0) return false;
  if (value.address == 0) {
    table_of(library, self).remove(library.env.strings.bytes_at(key.address));
  } else {
    table_of(library, self).set(key.address, value.address);
  }
  return true;
}

bool add(Library& library, This self, Handle item) {
  return item.address != 0 && table_of(library, self).set(item.address, 0);
}

template <Address TextTable::Entry::*Part>
Handle list(Library& library, This self) {
  const TextTable& table = table_of(library, self);
  library.need_working_memory(table.size() * sizeof(TextTable::Entry) * 3 / 2);  // With the sort's.
  const std::vector<TextTable::Entry> entries = table.list();
  if (entries.empty()) return {0};
  Heap& heap = library.env.heap;
  const Address array =
      heap.new_array(TypeId::HandleArray, static_cast<std::int32_t>(entries.size()), kWordSize);
  for (Word i = 0; i < entries.size(); ++i)
    heap.store_handle(array + i * kWordSize, entries[i].*Part);
  return {array};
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
  library.define<list<&TextTable::Entry::key>>("Dictionary::GetKeysAsArray");
  library.define<list<&TextTable::Entry::value>>("Dictionary::GetValuesAsArray");

  library.define<create_set>("Set::Create");
  library.define<add>("Set::Add");
  library.define<list<&TextTable::Entry::key>>("Set::GetItemsAsArray");
}

}  // namespace ccs
