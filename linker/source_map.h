// Says which file, line and function a position in a script's code belongs to. Lines come from
// the order of the code, not from running it, so no tier has to execute LINENUM.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ccscript/diagnostic.h"
#include "ccscript/script.h"

namespace ccs {

// A LINENUM instruction.
struct LineMark {
  std::uint32_t position;
  std::uint32_t line;
};

// In order of position.
using LineTable = std::vector<LineMark>;

// 0 if no line is known.
std::uint32_t line_at(const LineTable& lines, std::uint32_t position);

Place place_at(const Script& script, const LineTable& lines, std::uint32_t position);

// A function that is neither exported nor in sctoc is named after its entry.
std::string function_name(const Script& script, std::uint32_t entry);

}  // namespace ccs
