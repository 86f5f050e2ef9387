// Reads the little-endian fields of the Editor's binary files. A read past the end gives nothing
// and marks the reader, so a caller reads a whole record and then checks once.
#pragma once

#include <cstdint>
#include <string_view>

namespace ccs {

class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool overran() const { return overran_; }

  std::string_view take(std::uint64_t count) {
    if (count > rest_.size()) {
      overran_ = true;
      rest_ = {};
      return {};
    }
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <typename Unsigned>
  Unsigned number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; const char byte : take(sizeof(Unsigned))) {
      value |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
      shift += 8;
    }
    return static_cast<Unsigned>(value);
  }

  std::string_view text_ended_by_nul() {
    const std::string_view text = take(rest_.find('\0'));
    take(1);
    return text;
  }

  std::string_view text_after_length() { return take(number<std::uint32_t>()); }

 private:
  std::string_view rest_;
  bool overran_ = false;
};

}  // namespace ccs
