// Interned names. An Identifier also holds what its name means to each pass, so that a word is
// looked up once however many scopes there are.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "compiler/base/layered_map.h"
#include "compiler/base/source.h"
#include "support/ascii.h"

namespace ccs::compiler {

struct Symbol;
struct Local;

struct MacroDefinition {
  std::string_view text;
  Location location;
};

// Each file has its own copy of the identifiers that it mentions. All the copies of a name share
// its characters, so `key.data()` identifies the name.
struct Identifier {
  std::string_view key;

  const MacroDefinition* macro = nullptr;
  const Symbol* global = nullptr;
  const Symbol* fallback = nullptr;  // What it means if it means nothing else.
  Local* local = nullptr;            // The innermost one, while a function is being checked.

  std::uint16_t token = 0;        // The kind of token it is, if a keyword or the name of a type.
  std::uint16_t qualifier = 0;    // Which one, if it is a qualifier.
  bool being_expanded = false;    // A macro is left alone within its own expansion.
  bool global_is_used = false;    // Whether code or an export has named the global.
  bool import_is_loose = false;   // Its definition need not match it.
  bool maybe_undeclared = false;  // An error may have cost the name its declaration.
};

class Names {
 public:
  Names(Arena& arena, const Names* base)
      : arena_(arena), map_(arena, base != nullptr ? &base->map_ : nullptr) {}

  Identifier& intern(std::string_view text) {
    return map_.edit(text, [&] { return Identifier{arena_.copy(text)}; });
  }
  const Identifier* find(std::string_view text) const { return map_.find(text); }

  template <typename Visit>
  void for_each(const Visit& visit) const {
    map_.for_each(visit);
  }

 private:
  Arena& arena_;
  LayeredMap<Identifier, std::hash<std::string_view>> map_;
};

// The letters, digits and underscores at the start of the text.
constexpr std::string_view leading_word(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size() && ascii::is_word(text[length])) ++length;
  return text.substr(0, length);
}

}  // namespace ccs::compiler
