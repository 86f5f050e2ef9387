// The words that can stand before a type, as a set.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

namespace ccs::compiler {

// In the order that AGS 3 wants outside a struct.
enum class Qualifier : std::uint16_t {
  None = 0,
  InternalString = 1U << 0,
  Autoptr = 1U << 1,
  Builtin = 1U << 2,
  Managed = 1U << 3,
  ManagedBase = 1U << 4,
  Protected = 1U << 5,
  WriteProtected = 1U << 6,
  Static = 1U << 7,
  Import = 1U << 8,
  TryImport = 1U << 9,
  Readonly = 1U << 10,
  Attribute = 1U << 11,
  Format = 1U << 12,
  Const = 1U << 13,
  Temporary = 1U << 14,
  Mutating = 1U << 15,
};

inline constexpr std::array<std::string_view, 16> kQualifierSpellings = {
    "internalstring", "autoptr", "builtin",     "managed",    "managedbase", "protected",
    "writeprotected", "static",  "import",      "_tryimport", "readonly",    "attribute",
    "__format",       "const",   "__temporary", "__mutating"};

constexpr std::uint16_t bits(Qualifier set) { return static_cast<std::uint16_t>(set); }
constexpr Qualifier operator|(Qualifier a, Qualifier b) {
  return static_cast<Qualifier>(bits(a) | bits(b));
}
constexpr Qualifier operator&(Qualifier a, Qualifier b) {
  return static_cast<Qualifier>(bits(a) & bits(b));
}
constexpr Qualifier without(Qualifier set, Qualifier removed) {
  return static_cast<Qualifier>(bits(set) & ~bits(removed));
}
constexpr bool has_any(Qualifier set, Qualifier wanted) {
  return (set & wanted) != Qualifier::None;
}

// Of the first qualifier in a set that is not empty.
constexpr std::string_view spelling(Qualifier set) {
  return kQualifierSpellings[static_cast<std::size_t>(std::countr_zero(bits(set)))];
}

inline constexpr Qualifier kAnyImport = Qualifier::Import | Qualifier::TryImport;

}  // namespace ccs::compiler
