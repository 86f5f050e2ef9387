// What names stand for. A symbol never changes once it is declared: a later declaration of the same
// thing, such as the definition of an import, is a new symbol with the same SymbolId.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "compiler/check/types.h"

namespace ccs::compiler {

// Numbers the functions and globals of a script and its headers, from 0.
enum class SymbolId : std::uint32_t {};

enum class SymbolKind : std::uint8_t { Type, Constant, Global, Local, Field, Function, Attribute };

struct Symbol {
  SymbolKind kind;
  std::string_view name;
  const Type* type;  // Of its value or result, or the type that it names.
  Qualifier qualifiers = Qualifier::None;
  Location location{};
  const Type* owner = nullptr;  // The struct of a member.
  // Code above this place in the same file does not see it.
  Location first_declared = location;

  bool has(Qualifier any_of) const { return has_any(qualifiers, any_of); }
  bool is_api() const { return location.is_api(); }

  template <typename T>
  const T* as() const {
    return kind == T::kKind ? static_cast<const T*>(this) : nullptr;
  }
};

struct Constant : Symbol {
  static constexpr SymbolKind kKind = SymbolKind::Constant;
  std::int32_t bits = 0;
  const Type* enumeration = nullptr;  // That it is a value of. Its own type is int.
  bool is_alias = false;              // It is defined as another value of that enum.
};

struct Global : Symbol {
  static constexpr SymbolKind kKind = SymbolKind::Global;
  SymbolId id{};
  std::uint32_t offset = 0;  // Unless it is imported.
  bool has_initial_value = false;
};

// A parameter or a variable of a function.
struct LocalVariable : Symbol {
  static constexpr SymbolKind kKind = SymbolKind::Local;
  std::uint32_t index = 0;  // Within its function; the parameters come first.
};

struct Field : Symbol {
  static constexpr SymbolKind kKind = SymbolKind::Field;
  std::uint32_t offset = 0;
  Field* next = nullptr;
  const Field* next_holder = nullptr;
};

struct Parameter {
  std::string_view name;  // Empty if no declaration gives one.
  const Type* type = &kErrorType;
  Location location;
  bool has_default = false;
  std::int32_t default_bits = 0;
  bool is_format = false;
  // AGS 3 takes these for part of the type.
  bool is_const = false;
  bool lacks_star = false;
  // AGS 4 compares defaults as they are spelled. Empty for a decimal int, and for what is computed.
  std::string_view default_spelling{};
};

struct Function : Symbol {
  static constexpr SymbolKind kKind = SymbolKind::Function;

  // In rising order: a definition overrides an import, and that a mere prototype.
  enum class State : std::uint8_t { Prototype, Imported, Defined };

  SymbolId id{};
  State state = State::Imported;
  std::span<const Parameter> parameters{};
  bool is_variadic = false;
  bool has_bare_link_name = false;  // It is imported without its count of parameters.
  bool is_implied = false;          // Only an attribute has declared it so far.
  bool is_untyped = false;          // It is declared with `function`, as if it had no result.
  bool is_extender = false;
  // Two declarations that name a parameter differently. Then arguments cannot be named.
  const Parameter* renamed = nullptr;
  // An API header can offer a method several times, for different types. See is_offer().
  const Function* earlier_variant = nullptr;

  bool takes_object() const { return owner != nullptr && !has(Qualifier::Static); }
};

struct Attribute : Symbol {
  static constexpr SymbolKind kKind = SymbolKind::Attribute;
  bool is_indexed = false;
  const Function* getter = nullptr;
  const Function* setter = nullptr;  // Null if it is read-only.
};

// The name, after its struct's if it is a member: "Point.x" with "." as the separator.
inline std::string full_name(const Symbol& symbol, std::string_view separator = ".") {
  std::string name;
  if (symbol.owner != nullptr) (name += symbol.owner->name) += separator;
  return name += symbol.name;
}

}  // namespace ccs::compiler
