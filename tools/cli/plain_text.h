// Scripts and file names can hold any bytes, which reports must not pass on as they are.
#pragma once

#include <string>
#include <string_view>

namespace ccs::tools {

// Valid UTF-8 that XML allows, and that cannot drive a terminal: all else becomes U+FFFD. Tabs and
// line feeds stay.
std::string plain_text(std::string_view bytes);
// The same, with spaces for tabs and line feeds.
std::string plain_line(std::string_view bytes);

// Each line of the plain text after the prefix, and ended by a line feed.
std::string indent(std::string_view bytes, std::string_view prefix);

}  // namespace ccs::tools
