// The members of String. Indices count characters.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "runtime/library/format.h"
#include "runtime/library/library.h"
#include "runtime/library/text.h"
#include "support/os/x87.h"

namespace ccs {
namespace {

constexpr std::int32_t kNotFound = -1;

Text text_of(const Library& library, This self) {
  return library.env.strings.text_at(self.address);
}

template <typename TextOrBytes>
Handle create(Library& library, TextOrBytes text) {
  return {library.env.strings.create(text)};
}

// Up to `count` characters, from a valid index on.
Text slice(Library& library, This self, std::uint32_t index, std::uint32_t count) {
  Strings& strings = library.env.strings;
  const Text text = text_of(library, self);
  count = std::min(count, text.length - index);
  const std::size_t begin = strings.offset_of(self.address, text, index);
  const std::size_t end = strings.offset_of(self.address, text, index + count);
  return {text.bytes.substr(begin, end - begin), count};
}

std::string_view text_or_empty(const Library& library, Handle text) {
  return text.address != 0 ? library.env.strings.bytes_at(text.address) : "";
}

// Attributes.

std::int32_t length_of(Library& library, This self) {
  return as_int(library.env.heap.header(self.address).length);
}

std::int32_t char_at(Library& library, This self, std::int32_t index) {
  return as_int(library.env.strings.char_at(self.address, to_word(index)));
}

// AGS 3 reads a byte as a C char.
std::int32_t signed_byte_at(Library& library, This self, std::int32_t index) {
  const std::int32_t byte = char_at(library, self, index);
  return (byte & 0x7F) - (byte & 0x80);
}

// Like atoi on a 64-bit system, which AGS uses: too large a number wraps.
std::int32_t to_int(Library& library, This self) {
  return static_cast<std::int32_t>(std::strtoll(text_of(library, self).bytes.data(), nullptr, 10));
}

// Of a sign without digits, MinGW's strtod makes a zero with that sign.
float read_float(const char* text) {
  char* end = nullptr;
  const double value = with_full_precision([&] { return std::strtod(text, &end); });
  return end != text ? static_cast<float>(value) : 0;
}

// Script writes a point, but strtod wants a comma if the host has set such a locale.
float to_float(Library& library, This self) {
  const std::string_view text = text_of(library, self).bytes;
  if (std::strtod(",5", nullptr) == 0) return read_float(text.data());
  library.need_working_memory(text.size());
  library.scratch = text.substr(0, text.find(','));
  std::ranges::replace(library.scratch, '.', ',');
  return read_float(library.scratch.c_str());
}

bool is_null_or_empty(Library& library, Handle string) {
  return string.address == 0 || library.env.strings.bytes_at(string.address).empty();
}

// Making new text.

Handle format(Library& library, std::string_view pattern, Rest arguments) {
  return create(library, format_and_measure(library, pattern, arguments));
}

Handle copy(Library& library, This self) { return create(library, text_of(library, self)); }

Handle append_text(Library& library, This self, Text tail) {
  return {library.env.strings.concatenate(text_of(library, self), tail)};
}

Handle append_char(Library& library, This self, std::int32_t code) {
  std::string tail;
  append_character(tail, code, library.env.strings.is_utf8());
  return append_text(library, self, tail[0] == '\0' ? Text{"", 0} : Text{tail, 1});
}

template <LetterCase Case>
Handle in_case(Library& library, This self) {
  return create(library, change_case(library, text_of(library, self).bytes, Case));
}

Handle substring(Library& library, This self, std::int32_t index, std::int32_t count) {
  const std::uint32_t length = text_of(library, self).length;
  if (count < 0) Library::reject(fmt::format("String.Substring: the length {} is negative", count));
  if (to_word(index) > length) {
    Library::reject(fmt::format(
        "String.Substring: index {} is outside the text, which has {} characters", index, length));
  }
  return create(library, slice(library, self, to_word(index), to_word(count)));
}

Handle truncate_to(Library& library, This self, std::int32_t count) {
  if (count < 0) Library::reject(fmt::format("String.Truncate: the length {} is negative", count));
  if (to_word(count) >= text_of(library, self).length) return {self.address};
  return create(library, slice(library, self, 0, to_word(count)));
}

Handle trim(Library& library, This self) {
  const std::string_view text = text_of(library, self).bytes;
  const std::string_view kept = trimmed(library, text);
  return kept.size() == text.size() ? Handle{self.address} : create(library, kept);
}

Handle replace_char_at(Library& library, This self, std::int32_t index, std::int32_t code) {
  const std::uint32_t length = text_of(library, self).length;
  if (to_word(index) >= length) {
    Library::reject(
        fmt::format("String.ReplaceCharAt: index {} is outside the text, which has {} characters",
                    index, length));
  }
  std::string character;
  append_character(character, code, library.env.strings.is_utf8());
  if (character[0] == '\0') return create(library, slice(library, self, 0, to_word(index)));
  return {library.env.strings.replace_at(self.address, to_word(index), character)};
}

Handle replace(Library& library, This self, std::string_view old_text, std::string_view new_text,
               std::int32_t style) {
  const std::string_view text = text_of(library, self).bytes;
  if (text.empty()) return {self.address};
  if (old_text.empty()) Library::reject("String.Replace: the text to look for is empty");

  const Comparer comparer(library, style);
  std::string& out = library.scratch;
  out.clear();
  std::string_view rest = text;
  while (const auto match = comparer.find(rest, old_text)) {
    library.need_working_memory(out.size() + match->offset + new_text.size());
    out.append(rest.substr(0, match->offset)).append(new_text);
    rest.remove_prefix(match->offset + match->size);
  }
  if (rest.size() == text.size()) return {self.address};
  library.need_working_memory(out.size() + rest.size());
  return create(library, std::string_view(out.append(rest)));
}

Handle join(Library& library, Handle array, Handle between) {
  const std::string_view separator = text_or_empty(library, between);
  std::string& out = library.scratch;
  out.clear();
  const auto items = array.address != 0 ? library.array_bytes(array) : std::span<std::uint8_t>();
  for (std::size_t offset = 0; offset + kWordSize <= items.size(); offset += kWordSize) {
    const std::string_view text = text_or_empty(library, {read_unaligned<Address>(&items[offset])});
    library.need_working_memory(out.size() + separator.size() + text.size());
    if (offset > 0) out += separator;
    out += text;
  }
  return create(library, std::string_view(out));
}

// Cuts text into the pieces that Split keeps, one at a time.
class Splitter {
 public:
  Splitter(const Library& library, std::string_view text, std::string_view separator,
           std::int32_t options)
      : library_(library),
        comparer_(library, kCaseSensitive),
        rest_(text),
        separator_(separator.size() <= text.size() ? separator : ""),
        options_(options) {}

  std::optional<std::string_view> next() {
    constexpr std::int32_t kRemoveEmpty = 1, kTrim = 2;
    while (!is_done_) {
      const auto match = separator_.empty() ? std::nullopt : comparer_.find(rest_, separator_);
      const std::string_view whole = rest_.substr(0, match ? match->offset : rest_.size());
      if (match) rest_.remove_prefix(match->offset + match->size);
      is_done_ = !match;
      const std::string_view piece = (options_ & kTrim) != 0 ? trimmed(library_, whole) : whole;
      // Where there can be no separator, AGS trims only to see whether the text is empty.
      if (!piece.empty() || (options_ & kRemoveEmpty) == 0)
        return separator_.empty() ? whole : piece;
    }
    return std::nullopt;
  }

 private:
  const Library& library_;
  Comparer comparer_;
  std::string_view rest_;
  std::string_view separator_;
  std::int32_t options_;
  bool is_done_ = false;
};

Handle split(Library& library, This self, Handle separator, std::int32_t options) {
  Splitter splitter(library, text_of(library, self).bytes, text_or_empty(library, separator),
                    options);
  std::size_t count = 0;
  for (Splitter counter = splitter; counter.next();) ++count;
  return library.new_string_array(count, [&](std::size_t) { return splitter.next().value_or(""); });
}

// Comparing and searching.

std::int32_t compare_to(Library& library, This self, std::string_view other, std::int32_t style) {
  return Comparer(library, style).order(text_of(library, self).bytes, other);
}

bool starts_with(Library& library, This self, std::string_view prefix, std::int32_t style) {
  return Comparer(library, style).match_start(text_of(library, self).bytes, prefix).has_value();
}

bool ends_with(Library& library, This self, Text suffix, std::int32_t style) {
  const std::uint32_t length = text_of(library, self).length;
  if (suffix.length > length) return false;
  const Text tail = slice(library, self, length - suffix.length, suffix.length);
  return Comparer(library, style).compare(tail.bytes, suffix.bytes) == 0;
}

std::int32_t index_in_range(Library& library, This self, std::string_view needle,
                            std::int32_t style, std::int32_t index, std::int32_t count) {
  const std::uint32_t length = text_of(library, self).length;
  if ((index != 0 && to_word(index) >= length) || count < 0) {
    library.warn(fmt::format(
        "String.IndexOf: {} characters from index {} are no part of the text, which has {}", count,
        index, length));
    return kNotFound;
  }
  if (needle.empty()) return kNotFound;

  const Text part = slice(library, self, to_word(index), count == 0 ? length : to_word(count));
  // Unlike the other members, this one takes every style but 0 to match case.
  const Comparer comparer(library, style != 0 ? kCaseSensitive : kCaseInsensitive);
  const auto match = comparer.find(part.bytes, needle);
  if (!match) return kNotFound;
  if (part.is_one_byte_each()) return index + static_cast<std::int32_t>(match->offset);
  return index + as_int(library.env.strings.measure(part.bytes.substr(0, match->offset)).length);
}

std::int32_t index_of(Library& library, This self, std::string_view needle) {
  return index_in_range(library, self, needle, kCaseInsensitive, 0, 0);
}

std::int32_t index_of_in_ags3(Library& library, This self, std::string_view needle) {
  if (needle.empty() && !text_of(library, self).bytes.empty()) return 0;
  return index_of(library, self, needle);
}

// What the old type `string` has in place of members.

std::int32_t old_contains(Library& library, Handle text, std::string_view needle) {
  return index_of_in_ags3(library, {text.address}, needle);
}

std::int32_t old_to_int(Library& library, Handle text) { return to_int(library, {text.address}); }

}  // namespace

void define_string_methods(Library& library) {
  library.define<length_of>("String::get_Length", Intrinsic::Length);
  if (library.env.strings.is_utf8()) {
    library.define<char_at>("String::geti_Chars", Intrinsic::CharAt);
  } else {
    library.define<char_at, signed_byte_at>("String::geti_Chars", Intrinsic::CharAt,
                                            Intrinsic::SignedByteAt);
  }
  library.define<to_int>("String::get_AsInt");
  library.define<to_float>("String::get_AsFloat");
  library.define<is_null_or_empty>("String::IsNullOrEmpty^1");

  library.define<format>("String::Format^101");
  library.define<copy>("String::Copy^0");
  library.define<append_text>("String::Append^1");
  library.define<append_char>("String::AppendChar^1");
  library.define<in_case<LetterCase::Lower>>("String::LowerCase^0");
  library.define<in_case<LetterCase::Upper>>("String::UpperCase^0");
  library.define<substring>("String::Substring^2", Intrinsic::Substring);
  library.define<truncate_to>("String::Truncate^1");
  library.define<trim>("String::Trim^0");
  library.define<replace_char_at>("String::ReplaceCharAt^2");
  library.define<replace>("String::Replace^3");
  library.define<join>("String::Join^2");
  library.define<split>("String::Split^2");

  library.define<compare_to>("String::CompareTo^2");
  library.define<starts_with>("String::StartsWith^2");
  library.define<ends_with>("String::EndsWith^2");
  library.define<index_of, index_of_in_ags3>("String::Contains^1");
  library.define<index_of, index_of_in_ags3>("String::IndexOf^1");
  library.define<index_in_range>("String::IndexOf^4");

  library.define<old_contains>("StrContains");
  library.define<old_to_int>("StringToInt");
}

}  // namespace ccs
