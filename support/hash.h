// The hash for whatever is written to a file. Unlike std::hash, it is the same in every build.
#pragma once

#include <cstdint>
#include <string_view>

namespace ccs {

// XXH3, of 64 bits.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace ccs
