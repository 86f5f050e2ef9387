// What file systems make of a single name. Files move between systems, so the answers are the same
// on all of them.
#pragma once

#include <string>
#include <string_view>

namespace ccs {

// The same for names that differ only in letter case, or in how an accent is encoded.
std::string folded(std::string_view name);

// Windows takes these for devices in any folder, and with any extension.
bool is_device_name(std::string_view name);

// The start of a name, made from any bytes. With an extension, it is a plain file of its own folder
// on every system. It is empty only if the text is.
std::string portable_stem(std::string_view text);

}  // namespace ccs
