// The parts of a path, by its text alone. As in AGS's projects and objects, a backslash separates
// them on every system, which std::filesystem cannot be told.
#pragma once

#include <string>
#include <string_view>

namespace ccs {

#ifdef _WIN32
inline constexpr bool kIsWindows = true;
#else
inline constexpr bool kIsWindows = false;
#endif

// What follows the last slash or backslash, and what precedes that.
std::string_view file_name(std::string_view path);
std::string_view folder_of(std::string_view path);

// With its dot and in lower case, as in ".asc"; empty if there is none.
std::string extension_of(std::string_view path);

std::string with_extension(std::string_view path, std::string_view extension);

// What ".." cannot remove: a leading slash, or on Windows also `C:\` or `\\server\share\`.
std::string_view root_of(std::string_view path);

bool is_absolute(std::string_view path);

// `name` as seen from `folder`, with slashes, and with no "." or ".." that can be done without.
// The current folder is the empty path.
std::string join_paths(std::string_view folder, std::string_view name);

}  // namespace ccs
