// The other case of a character, as AGS's engine knows it.
#pragma once

#include <cstdint>

namespace ccs {

std::int32_t to_lower_case(std::int32_t code);
std::int32_t to_upper_case(std::int32_t code);

}  // namespace ccs
