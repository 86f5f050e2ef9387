// A layout is a script type as memory holds it. A save describes its state in layouts, and a
// restore adds those of the running program to the same table, so any two can be compared.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "linker/type_table.h"

namespace ccs::saves {

// In place of a module's index, for what the host has bound.
inline constexpr std::uint32_t kHost = ~0U;
// This plus an index in an UnlinkedRtti stands for a module that is no longer linked.
inline constexpr std::uint32_t kFirstUnlinked = 1U << 30;

// Every table starts with a pointer to who knows what.
enum class LayoutId : std::uint32_t { AnyHandle };

// The name of a fixed array that has several dimensions, but does not say which.
inline constexpr std::string_view kUnknownRows = "?";

struct Layout {
  enum class Kind : std::uint32_t {
    Integer,
    Float,
    Text,    // The buffer of an old-style string.
    Struct,  // By value, or as the body of an object.
    Opaque,  // Bytes without names. Its fields only say where the handles are.
    FixedArray,
    Pointer,
    DynamicArray,
  };
  struct Field {
    std::string name;
    std::uint32_t offset = 0;
    LayoutId layout{};
    bool is_dropped = false;  // By a rename to the empty name.
  };
  struct Enumerator {
    std::string name;
    std::int32_t value = 0;
    bool is_alias = false;  // As in `eLast = eRope`.
    bool is_dropped = false;
  };

  Kind kind = Kind::Pointer;
  std::uint32_t size = kWordSize;
  std::string name{};
  std::uint32_t module = 0;  // Whose rtti has the name.
  std::string location{};    // The header or script that declares a struct.
  // Of a delegate, which rtti has as a struct. For an array named kUnknownRows, the number of its
  // rows if the code shows that.
  std::string signature{};
  std::vector<std::string> ancestors{};
  std::vector<Field> fields{};  // The inherited ones too. In order, and without overlap.
  // What a fixed array holds, or a pointer leads to, if that is known. For a dynamic array it is
  // the innermost element, as rtti does not tell `int[]` from `int[][]`.
  LayoutId element{};
  std::uint32_t count = 0;  // Of a fixed array.
  // An enum is an Integer with named values. Its scripts may use those as indices or plain numbers
  // too, and the greatest one as the size of an array.
  std::vector<Enumerator> enumerators{};
  bool is_used_as_number = false;
  std::string size_enumerator{};
  // An int of a save of format 1. It may be a bool, and then holds the bits of 1.0 if that came
  // from a comparison of floats.
  bool may_be_float_truth = false;

  bool resembles(const Layout& other) const { return kind == other.kind && size == other.size; }

  // Layouts::add works these out.
  std::uint32_t handle_count = 0;
  std::uint32_t depth = 0;

  bool is(Kind wanted) const { return kind == wanted; }
  bool is_number() const { return is(Kind::Integer) || is(Kind::Float); }
  bool is_handle() const { return is(Kind::Pointer) || is(Kind::DynamicArray); }
  bool is_of_unlinked_module() const { return module >= kFirstUnlinked && module != kHost; }
  bool is_enum() const { return !enumerators.empty(); }
  bool is_a(std::string_view type) const;
  // For two fixed arrays.
  bool has_other_rows_than(const Layout& other) const {
    return !signature.empty() && !other.signature.empty() && signature != other.signature;
  }
};

// What becomes of the numbers of an enum whose meaning has changed. Nothing means that one is lost.
using Renumbering = std::unordered_map<std::int32_t, std::optional<std::int32_t>>;

// A handle, or another part, within a layout.
struct Slot {
  std::uint32_t offset;
  LayoutId layout;
};

class Layouts {
 public:
  // Bounds the recursion over what is held by value.
  static constexpr std::uint32_t kDeepest = 300;

  Layouts();

  // What it holds by value must have been added. What a handle leads to may follow.
  LayoutId add(Layout layout);
  LayoutId add_array(LayoutId element, std::uint32_t count);
  // Handles that do not lie within the size are left out.
  LayoutId add_opaque(std::uint32_t size, const std::vector<HandleRun>& handles);

  // A table of the first `count` layouts.
  Layouts first(std::uint32_t count) const;

  // References stay good as more are added.
  Layout& operator[](LayoutId id) { return layouts_[number_of(id)]; }
  const Layout& operator[](LayoutId id) const { return layouts_[number_of(id)]; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(layouts_.size()); }
  bool contains(LayoutId id) const { return number_of(id) < size(); }

  // A type was too much to describe whole. An inspector can do with the rest, but a save cannot.
  void note_omission(std::string_view type, std::string_view reason);
  // Throws the error "cannot-save" if there was one.
  void require_no_omission() const;
  // Each struct has a copy of what it inherits. Says whether there is room for one more.
  bool may_inherit(const Layout& parent);

  // As a script would spell it.
  std::string spell(LayoutId id) const;
  std::vector<Slot> slots_of(LayoutId id) const;
  // The element of a dynamic array, and anything else itself.
  LayoutId innermost(LayoutId id) const;
  // The same for fixed arrays.
  LayoutId without_dimensions(LayoutId id) const;

  // Whether the same bytes mean the same in both, but for the numbers of enums. Of what handles
  // lead to, only the name counts.
  bool are_alike(LayoutId a, LayoutId b);
  // Whether they are alike, and each enum that `from` holds by value keeps its numbers in `to`.
  bool can_copy(LayoutId from, LayoutId to);
  // Empty unless both are enums, or `to` is a bool that `from` may hold the truth of floats for.
  const Renumbering& renumbering(LayoutId from, LayoutId to);
  // The first name of an enum's value. Empty if it has none.
  std::string_view name_of_value(LayoutId id, std::int32_t value) const;
  // The name of a type that differs, in these or in all that their handles lead to.
  std::optional<std::string> find_difference(LayoutId a, LayoutId b);
  // Where a place in `from` lies in `to`, by the names of fields.
  std::optional<std::uint32_t> map_offset(LayoutId from, LayoutId to, std::uint32_t offset);
  // The same for a field or an element, however deep, with the layout that it has in `to`.
  std::optional<Slot> find_part(LayoutId from, LayoutId to, Slot part);

 private:
  using Pair = std::pair<LayoutId, LayoutId>;

  void add_slots(LayoutId id, std::uint32_t offset, std::vector<Slot>& slots) const;
  template <typename IsGoal>
  std::optional<Slot> descend(LayoutId from, LayoutId to, std::uint32_t offset, IsGoal is_goal);
  bool compare(const Layout& a, const Layout& b);

  std::deque<Layout> layouts_;
  std::map<Pair, bool> alike_;
  std::map<Pair, bool> copyable_;
  std::map<Pair, Renumbering> renumberings_;
  // For each enum that has been asked about, the index of the first name of each value.
  mutable std::map<LayoutId, std::unordered_map<std::int32_t, std::size_t>> value_names_;
  std::string omission_;
  std::size_t inherited_bytes_ = 0;
};

}  // namespace ccs::saves
