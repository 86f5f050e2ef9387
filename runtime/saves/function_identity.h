// Describes a function so that it is known again wherever it has moved: its code without lines and
// addresses, and a list of the globals, functions and types that the code uses.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/saves/catalog.h"

namespace ccs::saves {

// Its modules and variables are the catalog's.
SavedFunction identify(Catalog& catalog, const Function& function);

// The positions of the instructions that do something, in order. A save counts in these, as
// LINENUMs come and go with the layout of the text.
std::vector<std::uint32_t> instructions_of(const Function& function);
// Of the first of them from this position on.
std::uint32_t number_at(const std::vector<std::uint32_t>& instructions, std::uint32_t position);

}  // namespace ccs::saves
