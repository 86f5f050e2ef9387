// Case mapping, comparing and searching. Without UTF-8, String's members take each byte for a
// character of Latin-1, whatever the game's code page, as in AGS.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/library/library.h"

namespace ccs {

// A code that is no character becomes U+FFFD.
void append_character(std::string& text, std::int32_t code, bool is_utf8);

// Without the white space at its ends.
std::string_view trimmed(const Library& library, std::string_view text);

enum class LetterCase { Lower, Upper };
// The result lies in the library's scratch text.
std::string_view change_case(Library& library, std::string_view text, LetterCase letter_case);

inline constexpr std::int32_t kCaseInsensitive = 0, kCaseSensitive = 1;

// Compares in the way that a script's StringCompareStyle asks for.
class Comparer {
 public:
  struct Match {
    std::size_t offset;
    std::size_t size;  // Ignoring case, this can differ from the size of the needle.
  };

  Comparer(const Library& library, std::int32_t style)
      : library_(library), style_(style), ignores_case_((style & 1) == 0) {}

  // For collections and sorting, in which only ASCII letters have case unless text is UTF-8.
  static Comparer for_items(const Library& library, std::int32_t style) {
    Comparer comparer(library, style);
    comparer.folds_beyond_ascii_ = comparer.ignores_case_ && library.env.strings.is_utf8();
    return comparer;
  }

  bool ignores_case() const { return ignores_case_; }

  // Negative, zero or positive.
  std::int32_t compare(std::string_view a, std::string_view b) const;
  // As compare, but by the library's collation if it has one and the style asks for a locale. Both
  // texts end in a NUL.
  std::int32_t order(std::string_view a, std::string_view b) const {
    constexpr std::int32_t kLocaleAware = 2;
    if ((style_ & kLocaleAware) == 0 || library_.collation == nullptr ||
        !library_.env.strings.is_utf8()) {
      return compare(a, b);
    }
    return library_.collation(a.data(), b.data(), style_);
  }
  // The size of the part at the start of `text` that equals `prefix`.
  std::optional<std::size_t> match_start(std::string_view text, std::string_view prefix) const;
  // The needle is not empty.
  std::optional<Match> find(std::string_view text, std::string_view needle) const;

 private:
  // Removes the first character, and gives its code as it is to be compared.
  std::int32_t take(std::string_view& text) const;

  const Library& library_;
  std::int32_t style_;
  bool ignores_case_;
  bool folds_beyond_ascii_ = ignores_case_;
};

}  // namespace ccs
