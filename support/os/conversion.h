// The system's own converter between two encodings: iconv, or Windows' code pages.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace ccs {

// Moves text from `input` to `output` until it ends, or up to a character with no conversion.
using Conversion = std::function<void(std::string_view& input, std::string& output)>;

// The names are iconv's, in capitals. Empty if the system does not know one of them.
Conversion open_conversion(const std::string& from, const std::string& to);

}  // namespace ccs
