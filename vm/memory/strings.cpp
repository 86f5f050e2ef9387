#include "vm/memory/strings.h"

#include <utf8proc.h>

#include <algorithm>
#include <utility>

#include "vm/base/fault.h"

namespace ccs {
namespace {

constexpr std::size_t kLongestCharacter = 4;

bool is_ascii(std::string_view bytes) {
  std::uint64_t all = 0;
  for (; bytes.size() >= sizeof all; bytes.remove_prefix(sizeof all)) {
    all |= read_unaligned<std::uint64_t>(bytes.data());
  }
  for (const char byte : bytes) all |= static_cast<unsigned char>(byte);
  return (all & 0x8080808080808080) == 0;
}

// The size of the character that ends where `text` does.
std::uint32_t last_character_size(std::string_view text) {
  for (std::uint32_t size = 2; size <= std::min(kLongestCharacter, text.size()); ++size) {
    if (decode_utf8(text.substr(text.size() - size)).size == size) return size;
  }
  return 1;
}

}  // namespace

Character decode_utf8(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  if (bytes[0] < 0x80) return {bytes[0], 1};
  std::int32_t code = 0;
  const auto size = utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size()), &code);
  return size > 0 ? Character{code, static_cast<std::uint32_t>(size)} : Character{bytes[0], 1};
}

std::string_view Strings::bytes_up_to_nul(Address address) const {
  if (address == 0) raise_null_string();
  return reinterpret_cast<const char*>(memory_.at(address));
}

void Strings::set_utf8(bool is_utf8) {
  if (std::exchange(is_utf8_, is_utf8) == is_utf8) return;
  heap_.for_each_address([&](Address object) {
    if (is_string(object)) count_again(object);
  });
}

void Strings::count_again(Address string) {
  ObjectHeader header = heap_.header(string);
  header.length = measure(text_of_string(string).bytes).length;
  memory_.store(string - Address{sizeof header}, header);
  forget_bookmarks(string);
}

Text Strings::measure(std::string_view bytes) const {
  if (!is_utf8_ || is_ascii(bytes)) return {bytes, static_cast<std::uint32_t>(bytes.size())};
  std::uint32_t length = 0;
  for (std::string_view rest = bytes; !rest.empty(); rest.remove_prefix(decode_utf8(rest).size)) {
    ++length;
  }
  return {bytes, length};
}

Strings::Place Strings::walk(std::string_view bytes, Place from, std::uint32_t index) {
  // A script may have damaged the text since the place was found.
  Place at = from.offset <= bytes.size() ? from : Place{};
  for (; at.index < index && at.offset < bytes.size(); ++at.index) {
    at.offset += decode_utf8(bytes.substr(at.offset)).size;
  }
  for (; at.index > index && at.offset > 0; --at.index) {
    at.offset -= last_character_size(bytes.substr(0, at.offset));
  }
  return at;
}

std::size_t Strings::seek(Address address, const Text& text, std::uint32_t index) {
  if (!is_string(address)) return walk(text.bytes, {}, index).offset;  // Such text can change.
  constexpr std::uint32_t kSpacing = Bookmarks::kSpacing;
  Bookmarks& marks = bookmarks_of(address);
  const auto distance = [&](Place at) {
    return std::max(at.index, index) - std::min(at.index, index);
  };
  const Place end{text.length, static_cast<std::uint32_t>(text.bytes.size())};
  Place from = std::min({marks.last, Place{}, end},
                        [&](Place a, Place b) { return distance(a) < distance(b); });
  if (distance(from) > kSpacing / 2) {
    std::vector<std::uint32_t>& offsets = marks.offsets;
    if (offsets.empty()) offsets.push_back(0);
    while (offsets.size() <= index / kSpacing) {
      offsets.push_back(walk(text.bytes, {0, offsets.back()}, kSpacing).offset);
    }
    from = {index - index % kSpacing, offsets[index / kSpacing]};
  }
  marks.last = walk(text.bytes, from, index);
  return marks.last.offset;
}

Strings::Bookmarks& Strings::bookmarks_of(Address string) {
  auto found = std::ranges::find(bookmarks_, string, &Bookmarks::string);
  if (found == bookmarks_.end()) {
    found = std::ranges::min_element(bookmarks_, {}, &Bookmarks::last_use);
    *found = {string};
  }
  found->last_use = ++uses_;
  return *found;
}

void Strings::forget_bookmarks(Address string) {
  const auto found = std::ranges::find(bookmarks_, string, &Bookmarks::string);
  if (found != bookmarks_.end()) *found = {};
}

// The next replacement is likely to be nearby, so the new String gets a bookmark.
Address Strings::replace_at(Address string, std::uint32_t index, std::string_view character) {
  const Text text = text_at(string);
  const auto begin = static_cast<std::uint32_t>(offset_of(string, text, index));
  const std::string_view rest = text.bytes.substr(offset_of(string, text, index + 1));
  const std::size_t size = begin + character.size() + rest.size();
  const Address made = heap_.new_string(text.length, size);
  // A forged address can make the source overlap the new string.
  auto* out = reinterpret_cast<char*>(memory_.at(made));
  for (const std::string_view part : {text.bytes.substr(0, begin), character, rest}) {
    out = std::char_traits<char>::move(out, part.data(), part.size()) + part.size();
  }
  if (size != text.length) {
    forget_bookmarks(made);
    bookmarks_of(made).last = {index, begin};
  }
  return made;
}

Word Strings::char_at(Address address, std::uint32_t index) {
  const Text text = text_at(address);
  const std::string_view rest = text.bytes.substr(offset_of(address, text, index));
  if (rest.empty()) return 0;
  return text.is_one_byte_each() ? static_cast<unsigned char>(rest[0])
                                 : to_word(decode_utf8(rest).code);
}

}  // namespace ccs
