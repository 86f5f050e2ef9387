// Tells AGS 3 from AGS 4 by what AGS itself writes.
#pragma once

#include <optional>
#include <string_view>

namespace ccs {

// For a version such as "3.6.1.24". The previews of AGS 4 were numbered 3.99.
constexpr bool is_ags3_version(std::string_view version) {
  return version.starts_with("3.") && !version.starts_with("3.99");
}

// 3 or 4, by the newest API level that the text of an agsdefns.sh mentions, if it mentions any.
constexpr std::optional<int> ags_of_api_header(std::string_view text) {
  const auto mentions = [&](std::string_view macro) {
    return text.find(macro) != std::string_view::npos;
  };
  if (mentions("SCRIPT_API_v4") || mentions("SCRIPT_API_v399")) return 4;
  if (mentions("SCRIPT_API_v3")) return 3;
  return std::nullopt;
}

}  // namespace ccs
