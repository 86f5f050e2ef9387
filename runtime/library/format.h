// Fills the placeholders of Display and String.Format.
#pragma once

#include <string>
#include <string_view>

#include "runtime/library/library.h"

namespace ccs {

// Values have no tags, so only some numbers can be told from text. The address has no kMortal bit.
inline bool may_be_text(const Environment& env, Address address) {
  const bool is_on_stack = address >= Arena::stack_begin() && address < env.stack_top;
  return is_on_stack || (address >= env.arena.pages_begin() && address < env.arena.size());
}

// The result lies in the library's scratch text. As in AGS, a placeholder that is not understood,
// or has no argument left, stays as it is. Any argument is safe with any placeholder.
std::string_view format_text(Library& library, std::string_view format, Rest arguments);
// The same with its length, for which a long String among the arguments is not decoded again.
Text format_and_measure(Library& library, std::string_view format, Rest arguments);
// A copy for the host, which may call back into script and so reuse the scratch text.
std::string format_message(Library& library, std::string_view format, Rest arguments);

}  // namespace ccs
