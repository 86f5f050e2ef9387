// Records the diagnostics that a test program really raises, in the file that CCS_RAISED_IDS names.
// The test `raised_ids` then finds those that none has.
#pragma once

#include <string_view>

namespace ccs::test {

// For what a command has printed. Those of this process are recorded by themselves.
void note_printed_ids(std::string_view messages);

}  // namespace ccs::test
