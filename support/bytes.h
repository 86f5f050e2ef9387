// Reads the little-endian fields of a binary file: an object, a save, or one of the AGS Editor's.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

namespace ccs {

static_assert(std::endian::native == std::endian::little);

// `Bytes` is a string_view or a span. A read past the end calls refuse(wanted, left, what), which
// must throw; `what` names the part that was being read, for formats whose messages say so.
template <typename Bytes, typename Refuse>
class ByteReader {
 public:
  explicit ByteReader(Bytes bytes, Refuse refuse = {}) : rest_(bytes), refuse_(std::move(refuse)) {}

  Bytes rest() const { return rest_; }

  // For a count from the file, before anything of that size is allocated.
  [[gnu::always_inline]] void require(std::uint64_t size, std::string_view what = {}) const {
    if (size > rest_.size()) [[unlikely]] {
      refuse_(size, rest_.size(), what);
    }
  }

  [[gnu::always_inline]] Bytes take(std::uint64_t size, std::string_view what = {}) {
    require(size, what);
    const Bytes taken(rest_.data(), static_cast<std::size_t>(size));
    rest_ = Bytes(rest_.data() + taken.size(), rest_.size() - taken.size());
    return taken;
  }

  // A number, or a struct of them without padding.
  template <typename T>
  [[gnu::always_inline]] T value(std::string_view what = {}) {
    T result{};
    std::memcpy(&result, take(sizeof result, what).data(), sizeof result);
    return result;
  }
  [[gnu::always_inline]] std::uint32_t word(std::string_view what = {}) {
    return value<std::uint32_t>(what);
  }

  Bytes text_after_length() { return take(word()); }
  Bytes text_ended_by_nul(std::string_view what = {}) {
    const auto length = static_cast<std::size_t>(std::ranges::find(rest_, 0) - rest_.begin());
    return Bytes(take(length + 1, what).data(), length);
  }

 private:
  Bytes rest_;
  [[no_unique_address]] Refuse refuse_;
};

}  // namespace ccs
