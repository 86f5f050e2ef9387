// Converts text between UTF-8 and another encoding, as Windows would.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace ccs {

class Transcoder {
 public:
  // Takes the names and numbers that Windows uses, as well as iconv's own.
  explicit Transcoder(std::string_view encoding);

  bool is_known() const;
  bool is_unicode() const { return name_.starts_with("UTF") || name_.starts_with("UCS"); }

  // What does not decode is invalid UTF-8 in the result.
  std::string to_utf8(std::string_view bytes) const;
  // Nothing if the encoding lacks a character.
  std::optional<std::string> from_utf8(std::string_view text) const;

 private:
  // The bytes that an ASCII character takes.
  std::size_t unit_size() const;

  std::string name_;  // As iconv spells it.
};

}  // namespace ccs
