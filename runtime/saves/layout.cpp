#include "runtime/saves/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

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

void Layouts::note_omission(std::string_view type, std::string_view reason) {
  if (omission_.empty()) omission_ = fmt::format("the type '{}' {}", type, reason);
}

void Layouts::require_no_omission() const {
  if (!omission_.empty()) fail(Problem::CannotSave, omission_);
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

bool Layouts::are_alike(LayoutId a, LayoutId b) {
  if (a == b) return true;
  if (const auto known = alike_.find({a, b}); known != alike_.end()) return known->second;
  const bool are_so = compare((*this)[a], (*this)[b]);
  return alike_[{a, b}] = are_so;
}

bool Layouts::compare(const Layout& a, const Layout& b) {
  if (a.kind != b.kind || a.size != b.size || a.count != b.count) return false;
  if (a.is(FixedArray)) return are_alike(a.element, b.element);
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
  if (are_alike(from, to)) return offset;
  const auto within = [&](LayoutId a, LayoutId b, std::uint32_t old_start, std::uint32_t start) {
    const std::optional<std::uint32_t> inner = map_offset(a, b, offset - old_start);
    return inner ? std::optional(start + *inner) : std::nullopt;
  };
  const Layout& was = (*this)[from];
  const Layout& is = (*this)[to];
  if (was.kind != is.kind || offset >= was.size) return std::nullopt;
  if (was.is(FixedArray)) {
    const std::uint32_t stride = (*this)[was.element].size;
    const std::uint32_t index = offset / stride;
    if (index >= is.count) return std::nullopt;
    return within(was.element, is.element, index * stride, index * (*this)[is.element].size);
  }
  if (!was.is(Struct)) return std::nullopt;
  for (const Layout::Field& field : was.fields) {
    if (offset - field.offset >= (*this)[field.layout].size) continue;
    const auto same = std::ranges::find(is.fields, field.name, &Layout::Field::name);
    if (same != is.fields.end()) {
      return within(field.layout, same->layout, field.offset, same->offset);
    }
  }
  return std::nullopt;
}

}  // namespace ccs::saves
