// Converts text between UTF-8 and another encoding, as Windows would.
#pragma once

#include <string>
#include <string_view>

namespace ccs {

struct Transcoded {
  std::string text;  // If incomplete, what came before the first character that has no conversion.
  bool complete = true;
};

class Transcoder {
 public:
  // Takes the names and numbers that Windows uses, as well as iconv's own.
  explicit Transcoder(std::string_view encoding);

  bool is_known() const;
  bool is_unicode() const { return name_.starts_with("UTF") || name_.starts_with("UCS"); }
  // Whether even ASCII takes several bytes, some of them NUL.
  bool is_wide() const { return is_unicode() && name_ != "UTF-8"; }

  Transcoded to_utf8(std::string_view bytes) const;
  Transcoded from_utf8(std::string_view text) const;

 private:
  std::string name_;  // As iconv spells it.
};

}  // namespace ccs
