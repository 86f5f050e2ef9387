// Tells the versions of AGS apart by what AGS itself writes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "ccscript/compiler.h"

namespace ccs {

// Values of GameData::version. The engines that came with older games read no loose objects.
inline constexpr std::uint32_t kFirstDataWithLooseObjects = 3060000;
inline constexpr std::uint32_t kFirstDataWithPlugin = 3060200;  // Nor can those run our plugin.
inline constexpr std::uint32_t kFirstDataOfAgs4 = 3999000;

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

// A run of releases whose API headers are alike.
struct AgsRelease {
  std::string_view mark;       // What their headers have, and no earlier one.
  std::string_view api_level;  // What "Highest" means in the last of them.
  std::string_view version;    // That of the last of them.

  constexpr Dialect dialect() const {
    return is_ags3_version(version) ? Dialect::Ags3 : Dialect::Ags4;
  }
};

// Newest first. Before 3.4 there were no API levels, so those are known by what they added.
inline constexpr auto kAgsReleases = std::to_array<AgsRelease>({
    {"SCRIPT_API_v400_33", "v400_33", "4.0.0.33"}, {"SCRIPT_API_v400_24", "v400_24", "4.0.0.32"},
    {"SCRIPT_API_v400_18", "v400_18", "4.0.0.23"}, {"SCRIPT_API_v400", "v400_16", "4.0.0.17"},
    {"SCRIPT_API_v399", "v399", "4.0.0.2"},        {"SCRIPT_API_v363", "v363", "3.6.3.13"},
    {"SCRIPT_API_v362", "v362", "3.6.2.21"},       {"SCRIPT_API_v361", "v361", "3.6.1.35"},
    {"SCRIPT_API_v36026", "v36026", "3.6.0.60"},   {"SCRIPT_API_v360", "v360", "3.6.0.25"},
    {"SCRIPT_API_v351", "v351", "3.5.1.27"},       {"SCRIPT_API_v3507", "v3507", "3.5.0.32"},
    {"SCRIPT_API_v350", "v350", "3.5.0.6"},        {"SCRIPT_API_v341", "v341", "3.4.4.2"},
    {"SCRIPT_API_v340", "v340", "3.4.0.16"},       {"HasInputFocus", "v335", "3.3.5.11"},
    {"ThinkingFrame", "v334", "3.3.4.2"},          {"MAX_LEGACY_GLOBAL_VARS", "v330", "3.3.3.0"},
    {"gs_globals[50]", "v321", "3.2.1"},
});

// The releases that the text of an agsdefns.sh is from. Nothing for a header that is not AGS's own.
constexpr std::optional<AgsRelease> release_of_api_header(std::string_view text) {
  for (const AgsRelease& release : kAgsReleases) {
    if (text.find(release.mark) != std::string_view::npos) return release;
  }
  return std::nullopt;
}

// Where the options leave the API level or the version open, this gives them those of the Editor
// that the header came with. It does nothing for a header of the other dialect.
inline void fit_to_api_header(CompileOptions& options, std::string_view text) {
  const std::optional<AgsRelease> release = release_of_api_header(text);
  if (!release || release->dialect() != options.dialect) return;
  if (options.api_level.empty()) options.api_level = release->api_level;
  if (options.version.empty()) options.version = release->version;
}

}  // namespace ccs
