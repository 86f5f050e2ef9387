// Reads the types of one module from its rtti, as they are asked for. The linker has not checked
// most of it, so what contradicts itself is left out or taken as opaque.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ccscript/reflection.h"
#include "linker/module.h"
#include "runtime/saves/layout.h"

namespace ccs::saves {

// A field, a variable, a parameter or a result, as rtti and sctoc all describe it.
struct Declared {
  std::uint32_t type_id;
  std::uint32_t flags;
  std::uint32_t element_count = 0;
  std::string_view dimensions{};
  // The bytes up to whatever follows it. Only these show how long AGS's `int a[2,3]` is.
  std::optional<std::uint32_t> room{};
};

// Adds what the notes after its name say: the dimensions of an array, and which enum an int is.
Declared with_notes(Declared declared, const NameTable& names, std::uint32_t name);

class ModuleLayouts {
 public:
  // `owner` is null if it is no longer linked, and `module` is its number in the layouts.
  ModuleLayouts(const Rtti& rtti, const Module* owner, std::uint32_t module, Layouts& layouts,
                TypeTable& heap_types);

  LayoutId describe(const Declared& declared);
  // A struct itself, or a number.
  std::optional<LayoutId> find(std::string_view name);
  // The same, as an array would hold it: a pointer if it is managed.
  std::optional<LayoutId> find_element(std::string_view name);
  LayoutId element_with_id(std::uint32_t type_id) { return describe({type_id, 0}); }
  LayoutId dynamic_array_of(LayoutId element);

  // Adds the layouts of the enums that the module also uses as indices or plain numbers.
  void describe_enums_used_as_numbers();
  // The enum that has a value of this name.
  std::optional<LayoutId> find_enum_with(std::string_view value_name);

  // What the module's `new` gives for these. `nesting` counts the arrays within an array.
  std::optional<TypeId> object_type(LayoutId body);
  std::optional<TypeId> array_type(LayoutId element, std::uint32_t nesting);

 private:
  const Rtti::Type* type_with_id(std::uint32_t id) const;
  LayoutId declared_layout(const Declared& declared, std::uint32_t depth);
  LayoutId fixed_array(LayoutId element, const Declared& declared);
  std::string rows_shown_by_code(std::uint32_t size, std::uint32_t sum_of_dimensions);
  LayoutId value(std::uint32_t id, std::uint32_t depth);
  LayoutId element(std::uint32_t id, std::uint32_t depth);
  LayoutId add_handle(Layout::Kind kind, std::uint32_t id);
  void add_fields(Layout& layout, const Rtti::Type& type, std::uint32_t depth);
  void add_enumerators(Layout& layout, const Rtti::Type& type);
  void resolve_handles();

  const Module* owner_;
  const Rtti& rtti_;
  std::uint32_t module_;
  Layouts& layouts_;
  ModuleTypes heap_types_;
  std::unordered_map<std::uint32_t, const Rtti::Type*> types_;
  std::unordered_map<std::string_view, std::uint32_t> ids_by_name_;
  std::unordered_map<std::uint32_t, std::uint32_t> arrays_by_element_;
  std::unordered_map<std::string_view, std::uint32_t> enums_by_value_;  // Filled on demand.
  std::size_t bytes_of_notes_ = 0;
  // The bounds that the code checks indices against, by the size of the array. Filled on demand.
  std::optional<std::map<std::uint64_t, std::set<std::uint32_t>>> bounds_;
  std::unordered_map<std::uint32_t, LayoutId> values_;
  std::map<std::pair<Layout::Kind, std::uint32_t>, LayoutId> handles_;
  // The rtti type of a value, or of what a pointer leads to.
  std::unordered_map<LayoutId, std::uint32_t> ids_;
  // Handles wait here for their elements, so that a long chain of types needs no deep recursion.
  std::vector<std::pair<LayoutId, std::uint32_t>> unresolved_;
};

}  // namespace ccs::saves
