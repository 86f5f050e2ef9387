// Converts text between UTF-8 and another encoding, as Windows would.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ccscript/source_text.h"

namespace ccs {

class Transcoder {
 public:
  // Takes the names and numbers that Windows uses, as well as iconv's own.
  explicit Transcoder(std::string_view encoding);

  bool is_known() const;
  bool is_unicode() const { return name_.starts_with("UTF") || name_.starts_with("UCS"); }
  // The number that Windows has for a code page, or for UTF-8.
  std::optional<std::uint32_t> windows_number() const;

  // In Text, what does not decode is invalid UTF-8 in the result.
  std::string to_utf8(std::string_view bytes, Decoding decoding = Decoding::Text) const;
  // Nothing if the encoding lacks a character.
  std::optional<std::string> from_utf8(std::string_view text) const;

 private:
  // The bytes that an ASCII character takes.
  std::size_t unit_size() const;
  std::string to_utf8_keeping_bytes(std::string_view bytes) const;

  std::string name_;  // As iconv spells it.
};

}  // namespace ccs
