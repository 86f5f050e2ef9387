#include "runtime/saves/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

#include "runtime/saves/enums.h"
#include "runtime/saves/problems.h"

namespace ccs::saves {

using enum Layout::Kind;

bool Layout::is_a(std::string_view type) const {
  return name == type || std::ranges::find(ancestors, type) != ancestors.end();
}

Layouts::Layouts() { add({}); }

LayoutId Layouts::add(Layout layout) {
  const auto include = [&](LayoutId id, std::uint32_t count) {
    layout.handle_count += (*this)[id].handle_count * count;
    layout.depth = std::max(layout.depth, (*this)[id].depth + 1);
  };
  layout.handle_count = layout.is_handle() ? 1 : 0;
  if (layout.is(FixedArray)) include(layout.element, layout.count);
  for (const Layout::Field& field : layout.fields) include(field.layout, 1);
  layouts_.push_back(std::move(layout));
  return LayoutId{size() - 1};
}

LayoutId Layouts::add_array(LayoutId element, std::uint32_t count) {
  return add({.kind = FixedArray,
              .size = (*this)[element].size * count,
              .element = element,
              .count = count});
}

LayoutId Layouts::add_opaque(std::uint32_t size, const std::vector<HandleRun>& handles) {
  Layout opaque{.kind = Opaque, .size = size};
  for (const HandleRun& run : handles) {
    if (run.end() > size) break;
    const LayoutId any = LayoutId::AnyHandle;
    opaque.fields.push_back({"", run.offset, run.count == 1 ? any : add_array(any, run.count)});
  }
  return add(std::move(opaque));
}

Layouts Layouts::first(std::uint32_t count) const {
  Layouts copy;
  copy.layouts_.assign(layouts_.begin(), layouts_.begin() + static_cast<std::ptrdiff_t>(count));
  return copy;
}

void Layouts::note_omission(std::string_view type, std::string_view reason) {
  if (omission_.empty()) omission_ = fmt::format("the type '{}' {}", type, reason);
}

void Layouts::require_no_omission() const {
  if (!omission_.empty()) throw_error(Problem::CannotSave, omission_);
}

bool Layouts::may_inherit(const Layout& parent) {
  constexpr std::size_t kMostInheritedBytes = std::size_t{64} << 20;
  if (inherited_bytes_ > kMostInheritedBytes) return false;
  for (const Layout::Field& field : parent.fields)
    inherited_bytes_ += sizeof field + field.name.size();
  for (const std::string& name : parent.ancestors)
    inherited_bytes_ += sizeof(std::string) + name.size();
  return true;
}

std::string Layouts::spell(LayoutId id) const {
  std::string counts;
  for (; (*this)[id].is(FixedArray); id = (*this)[id].element) {
    counts += fmt::format("{}{}", counts.empty() ? '[' : ',', (*this)[id].count);
  }
  if (!counts.empty()) counts += ']';
  if ((*this)[id].is(DynamicArray)) counts += "[]";
  const Layout& type = (*this)[innermost(id)];
  const std::string& name = type.is(Pointer) ? (*this)[type.element].name : type.name;
  if (name.empty()) return "?" + counts;
  return name +
         (type.is(Pointer) && name != "String" && (*this)[type.element].signature.empty() ? "*"
                                                                                          : "") +
         counts;
}

std::vector<Slot> Layouts::slots_of(LayoutId id) const {
  std::vector<Slot> slots;
  add_slots(id, 0, slots);
  return slots;
}

void Layouts::add_slots(LayoutId id, std::uint32_t offset, std::vector<Slot>& slots) const {
  const Layout& layout = (*this)[id];
  if (layout.handle_count == 0) return;
  if (layout.is_handle()) return slots.push_back({offset, id});
  for (std::uint32_t i = 0; i < layout.count; ++i) {
    add_slots(layout.element, offset + i * (*this)[layout.element].size, slots);
  }
  for (const Layout::Field& field : layout.fields) {
    add_slots(field.layout, offset + field.offset, slots);
  }
}

LayoutId Layouts::innermost(LayoutId id) const {
  return (*this)[id].is(DynamicArray) ? (*this)[id].element : id;
}

LayoutId Layouts::without_dimensions(LayoutId id) const {
  while ((*this)[id].is(FixedArray)) id = (*this)[id].element;
  return id;
}

bool Layouts::are_alike(LayoutId a, LayoutId b) {
  if (a == b) return true;
  if (const auto known = alike_.find({a, b}); known != alike_.end()) return known->second;
  const bool are_so = compare((*this)[a], (*this)[b]);
  return alike_[{a, b}] = are_so;
}

bool Layouts::can_copy(LayoutId from, LayoutId to) {
  if (from == to) return true;
  if (!are_alike(from, to)) return false;
  if (const auto known = copyable_.find({from, to}); known != copyable_.end()) return known->second;
  const Layout& was = (*this)[from];
  const Layout& is = (*this)[to];
  const bool can =
      (!was.is_enum() || is.is_enum()) && renumbering(from, to).empty() &&
      (!was.is(FixedArray) || can_copy(was.element, is.element)) &&
      std::ranges::equal(was.fields, is.fields, [&](const auto& one, const auto& other) {
        return can_copy(one.layout, other.layout);
      });
  return copyable_[{from, to}] = can;
}

const Renumbering& Layouts::renumbering(LayoutId from, LayoutId to) {
  const auto [entry, is_new] = renumberings_.try_emplace({from, to});
  if (is_new && (*this)[from].is_enum() && (*this)[to].is_enum())
    entry->second = find_renumbering((*this)[from], (*this)[to]);
  if (is_new && (*this)[from].may_be_float_truth && (*this)[to].name == "bool")
    entry->second[std::bit_cast<std::int32_t>(1.0F)] = 1;
  return entry->second;
}

std::string_view Layouts::name_of_value(LayoutId id, std::int32_t value) const {
  const std::vector<Layout::Enumerator>& all = (*this)[id].enumerators;
  if (all.empty()) return {};
  const auto [entry, is_new] = value_names_.try_emplace(id);
  for (std::size_t i = 0; is_new && i < all.size(); ++i) entry->second.emplace(all[i].value, i);
  const auto found = entry->second.find(value);
  return found != entry->second.end() ? all[found->second].name : std::string_view();
}

bool Layouts::compare(const Layout& a, const Layout& b) {
  if (a.kind != b.kind || a.size != b.size || a.count != b.count) return false;
  if (a.is(FixedArray)) return !a.has_other_rows_than(b) && are_alike(a.element, b.element);
  if (a.is_handle()) {
    const Layout& first = (*this)[a.element];
    const Layout& second = (*this)[b.element];
    return first.is(Struct) ? second.is(Struct) && first.name == second.name
                            : are_alike(a.element, b.element);
  }
  if (a.is(Struct) &&
      (a.name != b.name || a.signature != b.signature || a.ancestors != b.ancestors))
    return false;
  return std::ranges::equal(a.fields, b.fields, [&](const auto& one, const auto& other) {
    return one.name == other.name && one.offset == other.offset &&
           are_alike(one.layout, other.layout);
  });
}

std::optional<std::string> Layouts::find_difference(LayoutId a, LayoutId b) {
  std::set<Pair> seen;
  std::vector<Pair> pending{{a, b}};
  while (!pending.empty()) {
    const auto [first, second] = pending.back();
    pending.pop_back();
    if (first == second || !seen.emplace(first, second).second) continue;
    if (!are_alike(first, second)) return spell(first);
    pending.emplace_back((*this)[first].element, (*this)[second].element);
    for (std::size_t i = 0; i < (*this)[first].fields.size(); ++i) {
      pending.emplace_back((*this)[first].fields[i].layout, (*this)[second].fields[i].layout);
    }
  }
  return std::nullopt;
}

std::optional<std::uint32_t> Layouts::map_offset(LayoutId from, LayoutId to, std::uint32_t offset) {
  const std::optional<Slot> found = descend(
      from, to, offset, [&](LayoutId a, LayoutId b, std::uint32_t) { return are_alike(a, b); });
  return found ? std::optional(found->offset) : std::nullopt;
}

std::optional<Slot> Layouts::find_part(LayoutId from, LayoutId to, Slot part) {
  return descend(from, to, part.offset, [&](LayoutId a, LayoutId, std::uint32_t offset) {
    return a == part.layout && offset == 0;
  });
}

template <typename IsGoal>
std::optional<Slot> Layouts::descend(LayoutId from, LayoutId to, std::uint32_t offset,
                                     IsGoal is_goal) {
  std::uint32_t start = 0;
  while (!is_goal(from, to, offset)) {
    const Layout& was = (*this)[from];
    const Layout& is = (*this)[to];
    if (was.kind != is.kind || offset >= was.size) return std::nullopt;
    if (was.is(FixedArray)) {
      const std::uint32_t stride = (*this)[was.element].size;
      if (offset / stride >= is.count) return std::nullopt;
      start += offset / stride * (*this)[is.element].size;
      offset %= stride;
      from = was.element;
      to = is.element;
      continue;
    }
    const auto field = std::ranges::find_if(was.fields, [&](const Layout::Field& candidate) {
      return offset - candidate.offset < (*this)[candidate.layout].size;
    });
    if (!was.is(Struct) || field == was.fields.end()) return std::nullopt;
    const auto same = std::ranges::find(is.fields, field->name, &Layout::Field::name);
    if (same == is.fields.end()) return std::nullopt;
    start += same->offset;
    offset -= field->offset;
    from = field->layout;
    to = same->layout;
  }
  return Slot{start + offset, to};
}

}  // namespace ccs::saves
