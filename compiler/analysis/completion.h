// The names that could be meant at a place.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/analysis/description.h"

namespace ccs::analysis {

// A function that the host calls by its name, if the script defines it.
struct Handler {
  std::string name;
  std::string result;
  std::string parameters;
  std::string purpose{};
  bool is_linked = false;  // An event of the game is waiting for it.
};

struct Completion {
  std::string label;
  NameKind kind;
  std::string detail{};
  std::string documentation{};
  std::string head{};  // If not empty, it is inserted in place of the label, and needs a body.
  bool is_deprecated = false;
};

struct Completions {
  std::uint32_t typed = 0;          // The bytes before the cursor that an item replaces.
  std::vector<Completion> items{};  // The likeliest first.
  bool is_partial = false;          // Other text at this place could give items that are not here.
};

Completions complete(const CheckedFile& file, std::uint32_t offset,
                     std::span<const Handler> handlers = {});

// How well a name suits what was typed, where 0 is best. Nothing unless it has those letters in
// that order.
std::optional<int> match_name(std::string_view typed, std::string_view name);

}  // namespace ccs::analysis
