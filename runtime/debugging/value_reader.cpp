#include "runtime/debugging/value_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "runtime/library/text_table.h"
#include "support/value_text.h"

namespace ccs {
namespace {

using saves::Layout;
using saves::LayoutId;

constexpr std::size_t kMembersShown = 8;
constexpr std::size_t kTextBytesShown = 100;
// To list any entries of a collection means to sort them all.
constexpr std::size_t kLargestTableShown = 1000;

Word integer_at(Memory memory, Address address, std::uint32_t size) {
  if (size == 1) return memory.load<std::uint8_t>(address);
  return size == 2 ? to_word(memory.load<std::int16_t>(address)) : memory.load(address);
}

}  // namespace

ValueReader::ValueReader(saves::Catalog& catalog)
    : catalog_(catalog), layouts_(catalog.layouts()), env_(catalog.engine_state().env) {
  const LayoutId body = layouts_.add(
      {.kind = Layout::Kind::Struct, .size = 0, .name = "String", .module = saves::kHost});
  string_ = layouts_.add({.module = saves::kHost, .element = body});
}

// Like the arena, the copy has a power of two of bytes, and then zeros.
std::uint32_t ValueReader::add_stack(std::span<const std::uint8_t> bytes) {
  auto& copy = stacks_.emplace_back(std::bit_ceil(Arena::stack_begin() + bytes.size()) + kWordSize);
  std::ranges::copy(bytes, copy.data() + Arena::stack_begin());
  return static_cast<std::uint32_t>(stacks_.size());
}

Memory ValueReader::memory_at(Address address, std::uint32_t stack) {
  if (!is_aside(address, stack)) return env_.memory;
  std::vector<std::uint8_t>& copy = stacks_.at(stack - 1);
  return {copy.data(), static_cast<Address>(copy.size() - kWordSize - 1)};
}

TypedValue ValueReader::load(LayoutId type, Address address, std::uint32_t stack) {
  const Layout& layout = layouts_[type];
  if (!layout.is_number() && !layout.is_handle()) return {type, address, 0, stack};
  return {type, integer_at(memory_at(address, stack), address, layout.size),
          is_aside(address, stack) ? 0 : address, stack};
}

// The object may be of a derived struct, which the module of the pointer may know too.
LayoutId ValueReader::body_of(const TypedValue& value) {
  const Layout& pointer = layouts_[value.type];
  if (!pointer.is(Layout::Kind::Pointer)) return value.type;
  const Heap& heap = env_.heap;
  const bool has_type = heap.is_object(value.word)
                            ? env_.types.contains(heap.header(value.word).type)
                            : value.word != 0 && heap.host_data(value.word) != nullptr;
  if (!has_type) return pointer.element;
  if (env_.strings.is_string(value.word)) return layouts_[string_].element;
  const std::string& name = heap.type_of(value.word).name;
  saves::ModuleLayouts* types = catalog_.describer_of(value.type);
  const std::optional<LayoutId> actual = types != nullptr ? types->find(name) : find_type(name);
  return actual && layouts_[*actual].is(Layout::Kind::Struct) ? *actual : pointer.element;
}

std::optional<LayoutId> ValueReader::find_type(std::string_view name) {
  for (std::uint32_t module = 0; module < catalog_.modules().size(); ++module) {
    saves::ModuleLayouts* types = catalog_.types_of(module);
    if (const auto found = types != nullptr ? types->find(name) : std::nullopt) return found;
  }
  return std::nullopt;
}

const TextTable* ValueReader::table_of(const TypedValue& value) const {
  if (!layouts_[value.type].is(Layout::Kind::Pointer) || value.word == 0) return nullptr;
  return dynamic_cast<const TextTable*>(env_.heap.host_data(value.word));
}

std::optional<std::string_view> ValueReader::text_of(const TypedValue& value) {
  const Layout& layout = layouts_[value.type];
  const bool is_text = layout.is(Layout::Kind::Text) ||
                       (layout.is(Layout::Kind::Pointer) && env_.strings.is_string(value.word));
  if (value.word == 0 || !is_text) return std::nullopt;
  if (!is_aside(value.word, value.stack)) return env_.strings.bytes_at(value.word);
  return reinterpret_cast<const char*>(memory_at(value.word, value.stack).at(value.word));
}

// A layout does not tell `int[]` from `int[][]`, but the array's own type does.
bool ValueReader::holds_arrays(Address array) const {
  const TypeId type = env_.heap.header(array).type;
  return env_.heap.is_object(array) && env_.types.contains(type) &&
         env_.types[type].name.ends_with("[][]");
}

// The header of a host's type pads it with reserved fields. The plugin keeps all fields elsewhere.
std::vector<const Layout::Field*> ValueReader::fields_of(const TypedValue& value) {
  const Heap& heap = env_.heap;
  const Layout& layout = layouts_[body_of(value)];
  const bool is_hosts =
      layouts_[value.type].is(Layout::Kind::Pointer) && heap.host_data(value.word) != nullptr;
  std::vector<const Layout::Field*> fields;
  if (is_hosts && heap.is_object(value.word) && heap.header(value.word).size < layout.size)
    return fields;
  for (const Layout::Field& field : layout.fields) {
    if (!is_hosts || !field.name.starts_with("reserved")) fields.push_back(&field);
  }
  return fields;
}

std::size_t ValueReader::count_members(const TypedValue& value) {
  const Heap& heap = env_.heap;
  const Layout& layout = layouts_[body_of(value)];
  if (layout.is_number() || heap.is_unusable(value.word)) return 0;
  if (const TextTable* table = table_of(value)) return table->size();
  if (layout.is(Layout::Kind::Struct)) return fields_of(value).size();
  if (!layout.is(Layout::Kind::DynamicArray)) return layout.count;
  if (!heap.is_object(value.word)) return 0;
  return std::min(heap.header(value.word).length, heap.capacity_of(value.word));
}

std::vector<NamedValue> ValueReader::members(const TypedValue& value, std::size_t first,
                                             std::size_t most) {
  const std::size_t count = count_members(value);
  if (first >= count) return {};
  const std::size_t end = first + std::min(most, count - first);
  if (table_of(value) != nullptr) return entries(value, first, end);

  const LayoutId body = body_of(value);
  const Layout& layout = layouts_[body];
  const bool is_nested = layout.is(Layout::Kind::DynamicArray) && holds_arrays(value.word);
  const LayoutId element = is_nested ? body : layout.element;
  const std::vector<const Layout::Field*> fields = fields_of(value);
  std::vector<NamedValue> listed;
  for (std::size_t i = first; i < end; ++i) {
    if (layout.is(Layout::Kind::Struct)) {
      const Layout::Field& field = *fields[i];
      listed.push_back({field.name, load(field.layout, value.word + field.offset, value.stack)});
    } else {
      const Address address = value.word + static_cast<Word>(i) * layouts_[element].size;
      listed.push_back({fmt::format("[{}]", i), load(element, address, value.stack)});
    }
  }
  return listed;
}

// A Set has no values.
std::vector<NamedValue> ValueReader::entries(const TypedValue& value, std::size_t first,
                                             std::size_t end) const try {
  const std::vector<TextTable::Entry> all = table_of(value)->list();
  std::vector<NamedValue> listed;
  for (std::size_t i = first; i < end; ++i) {
    const TextTable::Entry& entry = all[i];
    listed.push_back(entry.value != 0 ? NamedValue{in_quotes(env_.strings.bytes_at(entry.key)),
                                                   string_at(entry.value)}
                                      : NamedValue{fmt::format("[{}]", i), string_at(entry.key)});
  }
  return listed;
} catch (const Fault&) {
  return {};  // The sort has noticed an interrupt.
}

std::string ValueReader::spell_type(const TypedValue& value) {
  if (value.type == LayoutId::AnyHandle && body_of(value) != LayoutId::AnyHandle) {
    const std::string& name = layouts_[body_of(value)].name;
    return name == "String" ? name : name + '*';
  }
  if (!layouts_[value.type].is(Layout::Kind::DynamicArray) || !holds_arrays(value.word))
    return layouts_.spell(value.type);
  std::string name = env_.heap.type_of(value.word).name;
  std::erase(name, ' ');
  return name;
}

std::string ValueReader::summarise(const TypedValue& value, int levels) {
  const Layout& layout = layouts_[body_of(value)];
  if (layout.is(Layout::Kind::Float)) return float_text(as_float(value.word));
  if (layout.is(Layout::Kind::Integer)) {
    const std::string_view name = layouts_.name_of_value(value.type, as_int(value.word));
    return name.empty() ? std::to_string(as_int(value.word)) : std::string(name);
  }
  if (value.word == 0) return "null";
  if (env_.heap.is_unusable(value.word)) return "destroyed";
  if (const auto text = text_of(value)) return in_quotes(*text, kTextBytesShown);
  if (layout.is(Layout::Kind::FixedArray) || layout.is(Layout::Kind::DynamicArray))
    return '[' + summarise_members(value, levels) + ']';
  const bool has_members =
      table_of(value) != nullptr || (layout.is(Layout::Kind::Struct) && count_members(value) != 0);
  return '{' + (has_members ? summarise_members(value, levels) : "...") + '}';
}

std::string ValueReader::summarise_members(const TypedValue& value, int levels) {
  const std::size_t count = count_members(value);
  if (levels == 0 && count > 0) return "...";
  if (table_of(value) != nullptr && count > kLargestTableShown)
    return fmt::format("{} items", count);
  std::string text;
  for (const auto& [name, member] : members(value, 0, kMembersShown)) {
    text += fmt::format("{}{}{}", text.empty() ? "" : ", ",
                        name.starts_with('[') ? "" : name + ": ", summarise(member, levels - 1));
  }
  return count > kMembersShown ? text + fmt::format(", ... {} more", count - kMembersShown) : text;
}

}  // namespace ccs
