#include "runtime/debugging/value_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "support/value_text.h"

namespace ccs {
namespace {

using saves::Layout;
using saves::LayoutId;

constexpr std::size_t kMembersShown = 8;
constexpr std::size_t kTextBytesShown = 100;
constexpr int kLevelsShown = 2;

std::int32_t integer_at(Memory memory, Address address, std::uint32_t size) {
  if (size == 1) return memory.load<std::uint8_t>(address);
  return size == 2 ? memory.load<std::int16_t>(address) : memory.load<std::int32_t>(address);
}

}  // namespace

DebugValue ValueReader::read(std::string name, LayoutId layout, Address address) {
  return describe(std::move(name), layout, body_at(layout, address));
}

DebugValue ValueReader::follow(std::string name, LayoutId layout, Address target) {
  const bool is_pointer = layouts_[layout].is(Layout::Kind::Pointer);
  return describe(std::move(name), layout,
                  {is_pointer ? actual_struct(layout, target) : layout, target});
}

DebugValue ValueReader::member(const DebugValue& value, std::size_t index) {
  const Body body{LayoutId{value.place.layout}, value.place.address};
  if (!layouts_.contains(body.layout) || index >= count_members(body)) {
    throw std::out_of_range("the value has no such member");
  }
  Member member = member_of(body, index);
  return read(std::move(member.name), member.layout, member.address);
}

std::optional<std::string> ValueReader::whole_text(const DebugValue& value) const {
  const Body body{LayoutId{value.place.layout}, value.place.address};
  if (!layouts_.contains(body.layout) || !is_text(body)) return std::nullopt;
  return std::string(env_.strings.bytes_at(body.address));
}

ValueReader::Body ValueReader::body_at(LayoutId layout, Address address) {
  if (!layouts_[layout].is_handle()) return {layout, address};
  const Address target = env_.memory.load(address);
  const bool is_pointer = layouts_[layout].is(Layout::Kind::Pointer);
  return {is_pointer ? actual_struct(layout, target) : layout, target};
}

// The object may be of a derived struct, which the module of the pointer may know too.
LayoutId ValueReader::actual_struct(LayoutId pointer, Address object) {
  saves::ModuleLayouts* types = catalog_.describer_of(pointer);
  if (types != nullptr && env_.heap.is_object(object) &&
      env_.types.contains(env_.heap.header(object).type)) {
    const std::optional<LayoutId> actual = types->find(env_.heap.type_of(object).name);
    if (actual && layouts_[*actual].is(Layout::Kind::Struct)) return *actual;
  }
  return layouts_[pointer].element;
}

// A layout does not tell `int[]` from `int[][]`, but the array's own type does.
bool ValueReader::holds_arrays(Address array) const {
  const TypeId type = env_.heap.header(array).type;
  return env_.types.contains(type) && env_.types[type].name.ends_with("[][]");
}

bool ValueReader::is_text(Body body) const {
  const Layout& layout = layouts_[body.layout];
  return body.address != 0 && (layout.is(Layout::Kind::Text) ||
                               (layout.name == "String" && env_.strings.is_string(body.address)));
}

std::size_t ValueReader::count_members(Body body) const {
  const Layout& layout = layouts_[body.layout];
  if (env_.heap.is_unusable(body.address)) return 0;
  if (layout.is(Layout::Kind::Struct)) return layout.fields.size();
  if (!layout.is(Layout::Kind::DynamicArray)) return layout.count;
  if (!env_.heap.is_object(body.address)) return 0;
  return std::min(env_.heap.header(body.address).length, env_.heap.capacity_of(body.address));
}

ValueReader::Member ValueReader::member_of(Body body, std::size_t index) const {
  const Layout& layout = layouts_[body.layout];
  if (layout.is(Layout::Kind::Struct)) {
    const Layout::Field& field = layout.fields[index];
    return {field.name, field.layout, body.address + field.offset};
  }
  const bool is_nested = layout.is(Layout::Kind::DynamicArray) && holds_arrays(body.address);
  const LayoutId element = is_nested ? body.layout : layout.element;
  return {fmt::format("[{}]", index), element,
          body.address + static_cast<Word>(index) * layouts_[element].size};
}

DebugValue ValueReader::describe(std::string name, LayoutId declared, Body body) {
  DebugValue value{std::move(name), layouts_.spell(declared), summarise(body, kLevelsShown)};
  const Layout& layout = layouts_[body.layout];
  if (layout.is(Layout::Kind::DynamicArray) && env_.heap.is_object(body.address) &&
      holds_arrays(body.address)) {
    value.type = env_.heap.type_of(body.address).name;
    std::erase(value.type, ' ');
  }
  if (layout.is(Layout::Kind::Integer)) {
    value.as_int = integer_at(env_.memory, body.address, layout.size);
  } else if (layout.is(Layout::Kind::Float)) {
    value.as_float = as_float(env_.memory.load(body.address));
  }
  value.member_count = count_members(body);
  value.place = {number_of(body.layout), body.address};
  return value;
}

std::string ValueReader::summarise(Body body, int levels) {
  const Layout& layout = layouts_[body.layout];
  if (body.address == 0) return "null";
  if (env_.heap.is_unusable(body.address)) return "destroyed";
  if (is_text(body)) return in_quotes(env_.strings.bytes_at(body.address), kTextBytesShown);
  switch (layout.kind) {
    case Layout::Kind::Integer: {
      const std::int32_t number = integer_at(env_.memory, body.address, layout.size);
      const std::string_view name = layouts_.name_of_value(body.layout, number);
      return name.empty() ? std::to_string(number) : std::string(name);
    }
    case Layout::Kind::Float: return float_text(as_float(env_.memory.load(body.address)));
    case Layout::Kind::FixedArray:
    case Layout::Kind::DynamicArray: return '[' + summarise_members(body, levels) + ']';
    case Layout::Kind::Struct:
      if (!layout.fields.empty()) return '{' + summarise_members(body, levels) + '}';
      [[fallthrough]];
    default: return "{...}";
  }
}

std::string ValueReader::summarise_members(Body body, int levels) {
  const std::size_t count = count_members(body);
  if (levels == 0 && count > 0) return "...";
  const bool has_names = layouts_[body.layout].is(Layout::Kind::Struct);
  std::string text;
  for (std::size_t i = 0; i < std::min(count, kMembersShown); ++i) {
    const Member member = member_of(body, i);
    text += fmt::format("{}{}{}", i == 0 ? "" : ", ", has_names ? member.name + ": " : "",
                        summarise(body_at(member.layout, member.address), levels - 1));
  }
  return count > kMembersShown ? text + fmt::format(", ... {} more", count - kMembersShown) : text;
}

}  // namespace ccs
