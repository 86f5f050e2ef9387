// Version numbers, as #ifver compares them.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ccs::compiler {

using Version = std::array<std::uint32_t, 4>;

// One to four numbers, with dots between them. The missing ones are 0.
inline std::optional<Version> parse_version(std::string_view text) {
  Version version{};
  for (std::uint32_t& part : version) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), part);
    if (error != std::errc()) break;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    if (text.empty()) return version;
    if (!text.starts_with('.')) break;
    text.remove_prefix(1);
  }
  return std::nullopt;
}

}  // namespace ccs::compiler
