// Reads typed values out of the arena, with the layouts that saves use too. Neither the memory nor
// a module's description of it is trusted: at worst, a value makes no sense.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/saves/catalog.h"

namespace ccs {

class TextTable;

struct TypedValue {
  saves::LayoutId type{};  // As declared.
  // A number, a handle, or the address of a struct, a fixed array or an old-style string.
  Word word = 0;
  Address cell = 0;         // Where a number or a handle is stored. 0 if it cannot be changed.
  std::uint32_t stack = 0;  // From add_stack(), for a value of a waiting task.
};

struct NamedValue {
  std::string name;
  TypedValue value;
};

class ValueReader {
 public:
  explicit ValueReader(saves::Catalog& catalog);

  // The stack of a waiting task lies outside the arena. Gives a number for a copy of it.
  std::uint32_t add_stack(std::span<const std::uint8_t> bytes);
  void drop_stacks() { stacks_.clear(); }

  TypedValue load(saves::LayoutId type, Address address, std::uint32_t stack = 0);
  TypedValue string_at(Address string) const { return {string_, string}; }

  // The type of a value, after a pointer has been followed to its object.
  saves::LayoutId body_of(const TypedValue& value);
  // The first module's struct or enum of this name.
  std::optional<saves::LayoutId> find_type(std::string_view name);
  // Null unless the value is a Dictionary or a Set.
  const TextTable* table_of(const TypedValue& value) const;
  // Nothing if the value is null, or no string.
  std::optional<std::string_view> text_of(const TypedValue& value);

  // Fields, elements, or the entries of a collection.
  std::size_t count_members(const TypedValue& value);
  std::vector<NamedValue> members(const TypedValue& value, std::size_t first, std::size_t most);

  std::string spell_type(const TypedValue& value);
  std::string summarise(const TypedValue& value, int levels = 2);

 private:
  bool is_aside(Address address, std::uint32_t stack) const {
    return stack != 0 && address < env_.arena.pages_begin();
  }
  Memory memory_at(Address address, std::uint32_t stack);
  bool holds_arrays(Address array) const;
  std::vector<const saves::Layout::Field*> fields_of(const TypedValue& value);
  std::vector<NamedValue> entries(const TypedValue& value, std::size_t first,
                                  std::size_t end) const;
  std::string summarise_members(const TypedValue& value, int levels);

  saves::Catalog& catalog_;
  saves::Layouts& layouts_;
  Environment& env_;
  saves::LayoutId string_;
  std::vector<std::vector<std::uint8_t>> stacks_;
};

}  // namespace ccs
