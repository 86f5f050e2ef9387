// Text that ought to be UTF-8, but comes from a file and may hold any bytes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace ccs {

// What a message says of bytes that do not decode.
inline constexpr std::string_view kUndecodableMessage =
    "this line has bytes that are not text in the file's encoding, which is UTF-8 unless one is "
    "named; save the file as UTF-8, or name its encoding, as in --encoding windows-1252";

// The position of the first byte from `start` on that is not part of a character, or npos.
std::size_t find_invalid_utf8(std::string_view text, std::size_t start = 0);

// Text that cannot drive a terminal. Control characters become escapes such as \x1B or \u009B, and
// invalid bytes become U+FFFD. Tabs and line ends stay, and JSON keeps its meaning.
std::string printable(std::string_view text);
// The same for a name, in which tabs and line ends are escaped too.
std::string printable_line(std::string_view text);

}  // namespace ccs
