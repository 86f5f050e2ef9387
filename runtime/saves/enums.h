// Compares two versions of an enum by the names of its values.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "runtime/saves/layout.h"

namespace ccs::saves {

// A named number follows its name, and not its aliases. It is lost if all its names have gone, or
// if they now differ in value. A number without a name stays, unless it would now be mistaken for a
// name.
Renumbering find_renumbering(const Layout& was, const Layout& is);

// Says what has happened to the first value that would be misread from a plain number. Nothing if
// there is none, as when values have only been added at the end, or before one of the `sizes` of
// arrays.
std::optional<std::string> describe_renumbering(const Layout& was, const Renumbering& renumbering,
                                                const std::set<std::string_view>& sizes);

}  // namespace ccs::saves
