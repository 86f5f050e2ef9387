// Describes a function so that it is known again wherever it has moved: its code without lines and
// addresses, and a list of the globals, functions and types that the code uses.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/saves/catalog.h"

namespace ccs::saves {

// Its modules and variables are the catalog's.
SavedFunction identify(Catalog& catalog, const Function& function);

// The parts of a Script that hold positions in its code.
struct BareCode {
  std::vector<std::int32_t> code;
  std::vector<std::uint32_t> fixups;
  std::vector<std::uint32_t> export_addr;
};

// The module's code as it would be without `AND r, r` and `FADD r, 0`, and with 0 for each line.
BareCode bare_code_of(const Module& module);

// The positions of the instructions that a save counts in, in order. That leaves out LINENUMs,
// which come and go with the layout of the text, and also `AND r, r` and `FADD r, 0`.
std::vector<std::uint32_t> instructions_of(const Function& function);
// Of the first of them from this position on.
std::uint32_t number_at(const std::vector<std::uint32_t>& instructions, std::uint32_t position);

}  // namespace ccs::saves
