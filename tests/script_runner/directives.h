// The `// name: value` comments of a script test, which tests/scripts/README.md describes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ccs::test {

// The value of each directive of this name, in order.
std::vector<std::string> read_directives(std::string_view script, std::string_view name);

// Gives the directives of this name new values. No line of the script changes its number: surplus
// directives are blanked, and new ones go at the end.
std::string replace_directives(std::string_view script, std::string_view name,
                               const std::vector<std::string>& values);

// The pieces between separators; a separator at the very end starts no new one.
std::vector<std::string> split(std::string_view text, char separator);

}  // namespace ccs::test
