// Strings and other text in the arena. A String is a managed object that holds NUL-ended bytes and
// never changes. Its header counts both bytes and characters, and where the two agree, as they do
// for ASCII, indexing needs no decoding.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "vm/memory/heap.h"

namespace ccs {

struct Text {
  std::string_view bytes;
  std::uint32_t length;  // In characters.

  bool is_one_byte_each() const { return length == bytes.size(); }
};

struct Character {
  std::int32_t code;
  std::uint32_t size;
};

// The first character of text that is not empty. A byte that starts no valid UTF-8 sequence is a
// character by itself.
Character decode_utf8(std::string_view text);

// Whether its first byte could belong to a character of the text before it.
inline bool continues_character(std::string_view text) {
  return !text.empty() && (static_cast<unsigned char>(text[0]) & 0xC0U) == 0x80U;
}

class Strings {
 public:
  // Without UTF-8, as in a game with a code page, each byte is a character.
  Strings(Heap& heap, Memory memory, bool is_utf8)
      : heap_(heap), memory_(memory), is_utf8_(is_utf8) {}

  bool is_utf8() const { return is_utf8_; }
  // Counts the characters of every String anew.
  void set_utf8(bool is_utf8);

  [[gnu::always_inline]] bool is_string(Address address) const {
    const ObjectHeader header = heap_.header(address);
    return heap_.is_object(address) && header.type == TypeId::String &&
           std::uint64_t{address} + header.size <= memory_.mask && header.length <= header.size;
  }

  // These take the address of any text: a String, a literal or a char array. Null is a fault.
  std::string_view bytes_at(Address address) const {
    return is_string(address) ? text_of_string(address).bytes : bytes_up_to_nul(address);
  }
  [[gnu::always_inline]] Text text_at(Address address) const {
    return is_string(address) ? text_of_string(address) : measure(bytes_up_to_nul(address));
  }
  bool equal(Address a, Address b) const {
    // Most texts differ at once, and a literal then need not be measured.
    if (a != 0 && b != 0 && memory_.load<char>(a) != memory_.load<char>(b)) return false;
    return bytes_at(a) == bytes_at(b);
  }

  Text measure(std::string_view bytes) const;

  // Where a character of text_at(address) starts. For the Strings that were used last, each part of
  // the text is decoded only once.
  std::size_t offset_of(Address address, const Text& text, std::uint32_t index) {
    if (index >= text.length) return text.bytes.size();
    return text.is_one_byte_each() ? index : seek(address, text, index);
  }
  // 0 outside the text.
  Word char_at(Address address, std::uint32_t index);

  // Text that lies in a managed object must be kept alive by the caller.
  Address create(const Text& text) { return concatenate(text, {"", 0}); }
  Address create(std::string_view bytes) { return create(measure(bytes)); }
  [[gnu::always_inline]] Address concatenate(const Text& first, const Text& second) {
    const Address string =
        heap_.new_string(first.length + second.length, first.bytes.size() + second.bytes.size());
    // A forged address can make the source overlap the new string.
    auto* out = reinterpret_cast<char*>(memory_.at(string));
    std::char_traits<char>::move(out, first.bytes.data(), first.bytes.size());
    std::char_traits<char>::move(out + first.bytes.size(), second.bytes.data(),
                                 second.bytes.size());
    if (!first.is_one_byte_each() || !second.is_one_byte_each()) forget_bookmarks(string);
    if (continues_character(second.bytes)) count_again(string);
    return string;
  }
  // The String with `character`, which is not empty, in place of the one at a valid index.
  Address replace_at(Address string, std::uint32_t index, std::string_view character);
  // Null stays null.
  Address copy(Address text) { return text == 0 ? 0 : create(text_at(text)); }

 private:
  struct Place {
    std::uint32_t index = 0;
    std::uint32_t offset = 0;
  };
  struct Bookmarks {
    static constexpr std::uint32_t kSpacing = 32;

    Address string = 0;
    std::uint64_t last_use = 0;
    Place last{};
    std::vector<std::uint32_t> offsets{};  // Of evenly spaced characters, as far as was needed.
  };

  Text text_of_string(Address string) const {
    const ObjectHeader header = heap_.header(string);
    return {{reinterpret_cast<const char*>(memory_.at(string)), header.size}, header.length};
  }
  std::string_view bytes_up_to_nul(Address address) const;
  std::size_t seek(Address address, const Text& text, std::uint32_t index);
  static Place walk(std::string_view bytes, Place from, std::uint32_t index);
  Bookmarks& bookmarks_of(Address string);
  void count_again(Address string);
  void forget_bookmarks(Address string);

  Heap& heap_;
  Memory memory_;
  bool is_utf8_;
  // A loop often walks through several Strings at once.
  std::array<Bookmarks, 8> bookmarks_{};
  std::uint64_t uses_ = 0;
};

}  // namespace ccs
