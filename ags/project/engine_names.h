// The names that AGS's engine and its plugins define, as far as their headers show.
//
// This reads the headers' raw text, not what the compiler made of it: AGS's engine still has what a
// setting or an API level hides, and old games import such functions for themselves.
#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

namespace ccs::project {

class EngineNames {
 public:
  void add_header(std::string_view text);

  // Takes an import's name without its number of parameters: "f", "T::f" or "T::get_A".
  bool has(std::string_view import) const;
  bool has_struct(std::string_view name) const;

 private:
  // Every word outside parentheses, as "word" or "Struct::word". That includes types and keywords,
  // which does no harm, as no import has their names.
  std::unordered_set<std::string> words_;
};

// Whether a header has a struct, and no #module directive.
bool declares_structs_without_module(std::string_view text);

}  // namespace ccs::project
