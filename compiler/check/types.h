// Types. They are immutable once complete, and shared between threads.
//
// A struct that is declared ahead has two Types with one id: the declaration, and the definition,
// which may come from a later file. So types are compared with same_type(), never by address.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "compiler/base/arena.h"
#include "compiler/base/source.h"
#include "compiler/syntax/qualifiers.h"

namespace ccs::compiler {

struct Constant;
struct Field;
struct Function;

// What rtti calls the type. Only types with a name have one.
enum class TypeId : std::uint32_t { None = 0 };

enum class TypeKind : std::uint8_t {
  Error,  // Of what was reported already. It fits everywhere, so that nothing more is.
  Void,
  Null,
  Integer,  // Enums too.
  Float,
  ConstString,  // The address of text.
  OldString,    // The same, and the text may be written.
  TextBuffer,   // What a variable or field of an old string type is.
  Struct,
  Pointer,
  Array,
  DynamicArray,
};

inline constexpr std::uint32_t kWordSize = 4;

constexpr std::uint32_t round_to_words(std::uint32_t size) {
  return (size + kWordSize - 1) / kWordSize * kWordSize;
}

struct Type {
  TypeKind kind = TypeKind::Error;
  std::uint32_t size = 0;
  std::string_view name{};
  TypeId id = TypeId::None;

  const Type* element = nullptr;  // Of an array, or what a pointer points to.
  std::uint32_t count = 0;        // Of a fixed array.
  bool holds_handles = false;     // It is a handle, or has some within its own bytes.
  std::uint32_t depth = 0;        // Of the types nested in it, and of its ancestors.

  // For structs.
  Qualifier qualifiers = Qualifier::None;
  bool complete = true;
  const Type* parent = nullptr;
  const Type* pointer = nullptr;        // The type of a pointer to it.
  List<Field> fields{};                 // Its own only.
  const Field* first_holder = nullptr;  // Of its own fields that hold handles.
  bool has_dynamic_array = false;
  Location location{};
  // A delegate type is a managed struct with no members, and this is what its calls look like.
  const Function* signature = nullptr;

  // For enums.
  std::span<const Constant* const> values{};
  std::int32_t least_value = 0;
  std::int32_t greatest_value = 0;

  bool is(TypeKind wanted) const { return kind == wanted; }
  bool is_error() const { return is(TypeKind::Error); }
  bool is_number() const { return is(TypeKind::Integer) || is(TypeKind::Float); }
  bool is_enum() const { return is(TypeKind::Integer) && element != nullptr; }
  bool can_be_renumbered() const { return is_enum() && name != "bool"; }
  bool is_managed() const { return has_any(qualifiers, Qualifier::Managed); }
  bool is_array() const { return is(TypeKind::Array) || is(TypeKind::DynamicArray); }
  // Memory holds it as a handle, and a register as an address.
  bool is_handle() const { return is(TypeKind::Pointer) || is(TypeKind::DynamicArray); }
  // No register can hold it; its address stands for it.
  bool is_block() const {
    return is(TypeKind::Struct) || is(TypeKind::Array) || is(TypeKind::TextBuffer);
  }
  // A literal, or any kind of old string.
  bool is_raw_text() const {
    return is(TypeKind::ConstString) || is(TypeKind::OldString) || is(TypeKind::TextBuffer);
  }
  bool is_string_object() const {
    return is(TypeKind::Pointer) && has_any(element->qualifiers, Qualifier::InternalString);
  }
  bool is_delegate() const { return is(TypeKind::Pointer) && element->signature != nullptr; }
  bool is_text() const { return is_raw_text() || is_string_object(); }
};

inline constexpr Type kErrorType{TypeKind::Error, kWordSize, "?"};
inline constexpr Type kNullType{TypeKind::Null, kWordSize, "null"};
inline constexpr Type kCharType{TypeKind::Integer, 1, "char", TypeId{1}};
inline constexpr Type kFloatType{TypeKind::Float, kWordSize, "float", TypeId{2}};
inline constexpr Type kIntType{TypeKind::Integer, kWordSize, "int", TypeId{3}};
inline constexpr Type kLongType{TypeKind::Integer, kWordSize, "long", TypeId{4}};
inline constexpr Type kShortType{TypeKind::Integer, 2, "short", TypeId{5}};
inline constexpr Type kTextBufferType{TypeKind::TextBuffer, 200, "string", TypeId{6}};
inline constexpr Type kOldStringType{TypeKind::OldString, kWordSize, "string", TypeId{6}};
inline constexpr Type kConstStringType{TypeKind::ConstString, kWordSize, "const string", TypeId{6}};
inline constexpr Type kVoidType{TypeKind::Void, 0, "void", TypeId{7}};

bool same_type(const Type& a, const Type& b);
// Also true of the struct itself.
bool derives_from(const Type& derived, const Type& base);
// What is left without arrays and pointers.
const Type& innermost(const Type& type);

// As a script would spell it: "int", "Point*", "String[]".
std::string to_string(const Type& type);

}  // namespace ccs::compiler
