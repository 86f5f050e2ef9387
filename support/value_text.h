// A script's values as people read them in a message.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace ccs {

// The shortest text that reads back as the same number, and never looks like an int.
std::string float_text(float value);

// In double quotes, and with escapes that YAML knows too for control characters and for bytes that
// are not UTF-8. After about `most_bytes` it ends in "...
std::string in_quotes(std::string_view text, std::size_t most_bytes = SIZE_MAX);

}  // namespace ccs
