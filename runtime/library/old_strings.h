// AGS 3's old type `string`: a buffer in the script's own memory, which functions fill.
#pragma once

#include <cstddef>
#include <string_view>

#include "runtime/library/library.h"

namespace ccs {

inline constexpr std::size_t kOldStringSize = 200;  // With the NUL.

// Cuts the text short if it does not fit. The text may lie in the buffer. Null is a fault.
void set_old_string(Library& library, Handle buffer, std::string_view text);

}  // namespace ccs
