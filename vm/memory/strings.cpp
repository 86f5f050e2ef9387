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
std::size_t last_character_size(std::string_view text) {
  for (std::size_t size = 2; size <= std::min(kLongestCharacter, text.size()); ++size) {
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
  cursors_ = {};
  heap_.for_each_address([&](Address object) {
    if (!is_string(object)) return;
    ObjectHeader header = heap_.header(object);
    header.length = measure(text_of_string(object).bytes).length;
    memory_.store(object - Address{sizeof header}, header);
  });
}

Text Strings::measure(std::string_view bytes) const {
  if (!is_utf8_ || is_ascii(bytes)) return {bytes, static_cast<std::uint32_t>(bytes.size())};
  std::uint32_t length = 0;
  for (std::string_view rest = bytes; !rest.empty(); rest.remove_prefix(decode_utf8(rest).size)) {
    ++length;
  }
  return {bytes, length};
}

std::size_t Strings::seek(Address address, const Text& text, std::uint32_t index) {
  auto kept = std::ranges::find(cursors_, address, &Cursor::string);
  const bool is_known = kept != cursors_.end();
  const bool is_near = is_known && kept->offset <= text.bytes.size() && index >= kept->index / 2;
  Cursor at = is_near ? *kept : Cursor{address};
  for (; at.index < index && at.offset < text.bytes.size(); ++at.index) {
    at.offset += decode_utf8(text.bytes.substr(at.offset)).size;
  }
  for (; at.index > index && at.offset > 0; --at.index) {
    at.offset -= last_character_size(text.bytes.substr(0, at.offset));
  }
  if (!is_known) kept = cursors_.begin() + next_cursor_++ % cursors_.size();
  if (is_string(address)) *kept = at;  // Other text can change.
  return at.offset;
}

void Strings::forget_cursor(Address string) {
  std::ranges::replace(cursors_, string, Cursor(), &Cursor::string);
}

Word Strings::char_at(Address address, std::uint32_t index) {
  const Text text = text_at(address);
  const std::string_view rest = text.bytes.substr(offset_of(address, text, index));
  if (rest.empty()) return 0;
  return text.is_one_byte_each() ? static_cast<unsigned char>(rest[0])
                                 : to_word(decode_utf8(rest).code);
}

}  // namespace ccs
