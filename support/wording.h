// Pieces of English that messages share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace ccs {

// "1 argument", "2 arguments". Only for nouns whose plural ends in a plain "s".
inline std::string count_of(std::uint64_t count, std::string_view noun) {
  return (std::to_string(count) + ' ').append(noun).append(count == 1 ? "" : "s");
}

}  // namespace ccs
