// What an editor shows of a name: its kind, its declaration and its documentation.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/analysis/checked_file.h"

namespace ccs::analysis {

enum class NameKind : std::uint8_t {
  Struct,
  Enum,
  Delegate,
  EnumValue,
  Constant,
  Variable,
  Parameter,
  Field,
  Attribute,
  Function,
  Method,
  Macro,
  Keyword,
};

// A symbol that is not met at any one place.
inline Occurrence occurrence_of(const compiler::Symbol& symbol) {
  return {.range = {}, .name = symbol.name, .symbol = &symbol};
}

NameKind kind_of(const Occurrence& name);
// Where it was declared last, and first. These differ for an import that is defined.
Location location_of(const Occurrence& name);
Location origin_of(const Occurrence& name);

// As a script would spell it, on one line.
std::string declaration_of(const Occurrence& name);

struct Signature {
  std::string text;
  std::vector<Range> parameters;  // In the text, '...' included.
};
Signature signature_of(const compiler::Function& function);

// AGS's header spells some enums as macros for `int`, so this can differ from the name's type.
std::string written_type_of(const Occurrence& name);

// The comment above the declaration, or a `///` after it, as plain text.
std::string documentation_of(const Occurrence& name);

// Whether the line of a declaration has a mark such as "$AUTOCOMPLETEIGNORE$".
bool is_marked(const Occurrence& name, std::string_view mark);

// What to use instead, if AGS has replaced the name. Otherwise empty.
std::string deprecation_of(const CheckedFile& file, const Occurrence& name);

// "Name" for an accessor such as "get_Name", and otherwise empty.
std::string_view attribute_of_accessor(std::string_view method);

}  // namespace ccs::analysis
