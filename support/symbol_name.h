// The names in import and export tables: "v", "f^2" for an imported function, "f$2" for an
// exported one. The number counts the parameters, and is 100 more if the function is variadic.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ccs {

struct Arity {
  static constexpr std::uint32_t kVariadicMark = 100;

  std::uint32_t parameters = 0;
  bool is_variadic = false;

  bool accepts(std::size_t arguments) const {
    return is_variadic ? arguments >= parameters : arguments == parameters;
  }
};

struct SymbolName {
  explicit SymbolName(std::string_view name)
      : bare(name.begin(), std::ranges::find_if(name, [](char c) { return c == '^' || c == '$'; })),
        suffix(name.substr(bare.size())) {}

  // The number as it is written. Empty if there is none.
  std::string_view digits() const { return suffix.substr(suffix.empty() ? 0 : 1); }

  std::optional<Arity> arity() const {
    std::uint32_t number = 0;
    const std::string_view text = digits();
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) {
      return std::nullopt;
    }
    return Arity{number % Arity::kVariadicMark, number >= Arity::kVariadicMark};
  }

  std::string_view bare;
  std::string_view suffix;  // With its ^ or $.
};

}  // namespace ccs
