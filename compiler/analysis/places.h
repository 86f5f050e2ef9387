// Places in the files that an author sees. One checked text can hold several files, so its offsets
// stay inside the library.
#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace ccs::analysis {

// Both count from 0, the column in bytes of UTF-8.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  auto operator<=>(const Position&) const = default;
};

struct Span {
  std::string path;
  Position begin{};
  Position end{};

  auto operator<=>(const Span&) const = default;
};

struct Edit {
  Span span;
  std::string text;
};

}  // namespace ccs::analysis
