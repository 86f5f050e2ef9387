// Strings and other text in the arena. A String is a managed object that holds NUL-ended bytes and
// never changes. Its header counts both bytes and characters, and where the two agree, as they do
// for ASCII, indexing needs no decoding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "vm/heap.h"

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

class Strings {
 public:
  // Without UTF-8, as in a game with a code page, each byte is a character.
  Strings(Heap& heap, Memory memory, bool is_utf8)
      : heap_(heap), memory_(memory), is_utf8_(is_utf8) {}

  bool is_utf8() const { return is_utf8_; }

  // These take the address of any text: a String, a literal or a char array. Null is a fault.
  std::string_view bytes_at(Address address) const;
  Text text_at(Address address) const;
  bool equal(Address a, Address b) const { return bytes_at(a) == bytes_at(b); }

  Text measure(std::string_view bytes) const;

  // Where a character of text_at(address) starts. Looking near the last answer is quick, so a
  // loop over a string takes linear time.
  std::size_t offset_of(Address address, Text text, std::uint32_t index);
  // 0 outside the text.
  Word char_at(Address address, std::uint32_t index);

  // Text that lies in a managed object must be kept alive by the caller.
  Address create(Text text) { return concatenate(text, {"", 0}); }
  Address create(std::string_view bytes) { return create(measure(bytes)); }
  Address concatenate(Text first, Text second);
  // Null stays null.
  Address copy(Address text) { return text == 0 ? 0 : create(text_at(text)); }

 private:
  struct Cursor {
    Address string = 0;
    std::uint32_t index = 0;
    std::size_t offset = 0;
  };

  bool is_string(Address address) const;

  Heap& heap_;
  Memory memory_;
  bool is_utf8_;
  Cursor cursor_;
};

}  // namespace ccs
