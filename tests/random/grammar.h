// What random programs are made of: a fixed prelude, and rules that rewrite symbols as text.
//
// In the text of a rule:
//   $name     is replaced by one of the rules of that symbol, and $block by some statements.
//   `a b c`   is replaced by one of the words.
//   @         is a new name, the same all through the rule.
//   $+name    makes that new name a rule of the symbol, until the enclosing } is written.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ccs::test {

// The bits of what a rule needs to hold where it is used.
inline constexpr unsigned kDepth = 1;  // The expression may still grow. Other rules lead to an end.
inline constexpr unsigned kNesting = 2;  // A block may still be opened.
inline constexpr unsigned kLoop = 4;
inline constexpr unsigned kAgs4 = 8;
inline constexpr unsigned kRisk = 16;  // A fault is welcome here.

struct Rule {
  unsigned weight;
  unsigned needs;
  std::string text;
  unsigned cost = 1;  // Roughly the work of running it once.
};

using Grammar = std::map<std::string_view, std::vector<Rule>>;

// No loop runs its body more often than this.
inline constexpr unsigned kMostIterations = 4;

const Grammar& grammar();

// The types, globals and functions that the rules use. The script also has `set_up`, which must
// run first, and `report`, which displays the globals.
extern const std::string_view kPreludeHeader;
extern const std::string_view kPreludeScript;

}  // namespace ccs::test
