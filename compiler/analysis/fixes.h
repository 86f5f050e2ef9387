// Edits that an editor offers for a mistake, or for a name that AGS has replaced.
#pragma once

#include <string>
#include <vector>

#include "compiler/analysis/checked_file.h"

namespace ccs::analysis {

struct QuickFix {
  std::string title;
  std::string id;  // Of the diagnostic that it removes, if it is for only one.
  std::vector<Edit> edits;
};

// For what touches the range. `files` may be empty unless needs_game() is true.
std::vector<QuickFix> quick_fixes(const CheckedFile& file, Range range, Files files);
// Whether a fix could concern another file.
bool needs_game(const CheckedFile& file, Range range);

// The comment that turns a warning off for the line that has the offset.
QuickFix ignore_warning(const CheckedFile& file, std::uint32_t offset, const std::string& id);

}  // namespace ccs::analysis
