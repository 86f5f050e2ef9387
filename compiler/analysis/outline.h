// The shape of one file: what it declares, what can be folded, and what each name is.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/analysis/description.h"

namespace ccs::analysis {

struct OutlineItem {
  const Occurrence* name;
  Range whole;                         // With its type and its body.
  std::vector<OutlineItem> members{};  // Of a struct or an enum.
};

// All but the local names of the file at `path`, in order.
std::vector<OutlineItem> outline(const CheckedFile& file, std::string_view path);
// The declaration that has this name.
Range extent_of(const CheckedFile& file, const Occurrence& name);

struct Fold {
  enum class Kind { Block, Comment, Region };

  Kind kind;
  std::uint32_t first_line;
  std::uint32_t last_line;  // A closing brace or directive stays in view.

  bool operator==(const Fold&) const = default;
};

// It needs only the text, so inactive code folds too.
std::vector<Fold> folds(std::string_view text);

struct Highlight {
  Span span;
  const Occurrence* name;  // Null for an inactive line.
};

// In order, and none overlaps another.
std::vector<Highlight> highlights(const CheckedFile& file, std::string_view path);

}  // namespace ccs::analysis
