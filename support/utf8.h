// Where the characters of UTF-8 text begin. Any bytes will do, valid or not.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace ccs::utf8 {

constexpr bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

constexpr std::uint32_t count_characters(std::string_view text) {
  return static_cast<std::uint32_t>(std::ranges::count_if(text, starts_character));
}

}  // namespace ccs::utf8
