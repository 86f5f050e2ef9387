#include "support/os/file_names.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "support/ascii.h"
#include "support/unicode_text.h"

namespace ccs {

std::string folded(std::string_view name) {
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()),
                   static_cast<utf8proc_ssize_t>(name.size()), &result,
                   static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(result, &std::free);
  return size < 0 ? std::string(name) : std::string(result, result + size);
}

bool is_device_name(std::string_view name) {
  const std::string stem = ascii::upper(ascii::trim(name.substr(0, name.find('.'))));
  if (stem.starts_with("COM") || stem.starts_with("LPT")) {
    const std::string number = stem.substr(3);
    return (number.size() == 1 && ascii::is_digit(number[0])) || number == "\xC2\xB9" ||
           number == "\xC2\xB2" || number == "\xC2\xB3";  // Superscript digits count too.
  }
  constexpr auto kDevices =
      std::to_array<std::string_view>({"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"});
  return std::ranges::find(kDevices, stem) != kDevices.end();
}

std::string portable_stem(std::string_view text) {
  // Most systems allow 255 bytes, and a caller may add some.
  constexpr std::size_t kLongest = 200;
  // On Windows, a name with a tilde may be another file's short name.
  constexpr std::string_view kSpecial = "/\\:<>|\"*?~\x7F";

  std::string stem(text.substr(0, kLongest));
  for (std::size_t at = 0; (at = find_invalid_utf8(stem, at)) != std::string::npos;) stem[at] = '_';
  for (char& c : stem) {
    if (static_cast<unsigned char>(c) < ' ' || kSpecial.find(c) != std::string_view::npos) c = '_';
  }
  if (stem.starts_with('.') || is_device_name(stem)) stem.insert(0, "_");
  return stem;
}

}  // namespace ccs
