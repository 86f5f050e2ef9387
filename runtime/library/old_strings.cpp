// These functions count bytes, and know the case of ASCII letters only. The two that do what a
// member of String does, StrContains and StringToInt, are in string_methods.cpp.
#include "runtime/library/library.h"

#include <fmt/core.h>

#include <cstring>

#include "runtime/library/format.h"
#include "support/ascii.h"

namespace ccs {
namespace {

std::string_view text_in(const Library& library, Handle buffer) {
  return library.env.strings.bytes_at(buffer.address).substr(0, kOldStringSize - 1);
}

void old_append(Library& library, Handle buffer, std::string_view tail) {
  std::string text(text_in(library, buffer));
  set_old_string(library, buffer, text.append(tail.substr(0, kOldStringSize)));
}

void old_format(Library& library, Handle buffer, std::string_view pattern, Rest arguments) {
  set_old_string(library, buffer, format_text(library, pattern, arguments));
}

template <std::string (*InCase)(std::string_view)>
void change_old_case(Library& library, Handle buffer) {
  set_old_string(library, buffer, InCase(text_in(library, buffer)));
}

// Setting the character just past the end appends it.
void set_char_at(Library& library, Handle buffer, std::int32_t index, std::int32_t code) {
  std::string text(text_in(library, buffer));
  if (to_word(index) > text.size()) {
    Library::reject(fmt::format("StrSetCharAt: index {} is outside the text, which has {} bytes",
                                index, text.size()));
  }
  set_old_string(library, buffer, text.replace(to_word(index), 1, 1, static_cast<char>(code)));
}

std::int32_t old_char_at(std::string_view text, std::int32_t index) {
  return to_word(index) < text.size() ? static_cast<signed char>(text[to_word(index)]) : 0;
}

std::int32_t old_length_of(std::string_view text) { return static_cast<std::int32_t>(text.size()); }

std::int32_t compare(std::string_view a, std::string_view b) {
  if (a == b) return 0;
  return a < b ? -1 : 1;
}

std::int32_t compare_without_case(Library& library, std::string_view a, std::string_view b) {
  library.need_working_memory(a.size() + b.size());
  return compare(ascii::lower(a), ascii::lower(b));
}

}  // namespace

void set_old_string(Library& library, Handle buffer, std::string_view text) {
  if (buffer.address == 0) raise_null_string();
  // AGS 4 lets a String pass for a buffer.
  if (library.env.strings.is_string(buffer.address)) {
    Library::reject("a String never changes, so it cannot take the place of a `string`");
  }
  text = text.substr(0, kOldStringSize - 1);
  const std::span<std::uint8_t> bytes =
      library.env.memory.range(buffer.address, static_cast<std::uint32_t>(text.size() + 1));
  std::memmove(bytes.data(), text.data(), text.size());
  bytes.back() = 0;
}

void define_old_strings(Library& library) {
  library.define<set_old_string>("StrCopy");
  library.define<old_append>("StrCat");
  library.define<old_format>("StrFormat");
  library.define<change_old_case<ascii::lower>>("StrToLowerCase");
  library.define<change_old_case<ascii::upper>>("StrToUpperCase");
  library.define<set_char_at>("StrSetCharAt");
  library.define<old_char_at>("StrGetCharAt");
  library.define<old_length_of>("StrLen");
  library.define<compare>("StrComp");
  library.define<compare_without_case>("StrCaseComp");
}

}  // namespace ccs
