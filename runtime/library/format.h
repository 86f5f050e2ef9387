// Fills the placeholders of Display and String.Format.
#pragma once

#include <string>
#include <string_view>

#include "runtime/library/library.h"

namespace ccs {

// The result lies in the library's scratch text. As in AGS, a placeholder that is not understood,
// or has no argument left, stays as it is. Any argument is safe with any placeholder.
std::string_view format_text(Library& library, std::string_view format, Rest arguments);
// A copy for the host, which may call back into script and so reuse the scratch text.
std::string format_message(Library& library, std::string_view format, Rest arguments);

}  // namespace ccs
