// Case mapping, comparing and searching. Without UTF-8, only ASCII letters have case.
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

  // Of the style's bits, only the one for case has an effect, as no locale is set.
  Comparer(const Library& library, std::int32_t style)
      : library_(library), ignores_case_((style & 1) == 0) {}

  bool ignores_case() const { return ignores_case_; }

  // Negative, zero or positive.
  std::int32_t compare(std::string_view a, std::string_view b) const;
  // The size of the part at the start of `text` that equals `prefix`.
  std::optional<std::size_t> match_start(std::string_view text, std::string_view prefix) const;
  // The needle is not empty.
  std::optional<Match> find(std::string_view text, std::string_view needle) const;

 private:
  // Removes the first character, and gives its code as it is to be compared.
  std::int32_t take(std::string_view& text) const;

  const Library& library_;
  bool ignores_case_;
};

}  // namespace ccs
