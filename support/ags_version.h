// Tells AGS 3 from AGS 4 by a version such as "3.6.1.24".
#pragma once

#include <string_view>

namespace ccs {

// The previews of AGS 4 were numbered 3.99.
constexpr bool is_ags3_version(std::string_view version) {
  return version.starts_with("3.") && !version.starts_with("3.99");
}

}  // namespace ccs
