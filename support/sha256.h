// The checksum by which manifests name the exact contents of a file.
#pragma once

#include <string>
#include <string_view>

namespace ccs {

// In lower-case hexadecimal, as `sha256sum` prints it.
std::string sha256(std::string_view bytes);

}  // namespace ccs
