// The checksum by which manifests name the exact contents of a file. It is SHA-256 so that anyone
// can check an export with `sha256sum`.
#pragma once

#include <string>
#include <string_view>

namespace ccs {

// In lower-case hexadecimal, as `sha256sum` prints it.
std::string sha256(std::string_view bytes);

}  // namespace ccs
