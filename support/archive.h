// The form in which code above the engine, such as the framework, puts its state among the host's
// bytes of a save: texts, each after its length and a colon, and beside them a list of objects. A
// number is its digits.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/object.h"

namespace ccs {

class ArchiveWriter {
 public:
  ArchiveWriter& text(std::string_view value);
  ArchiveWriter& number(std::uint64_t value);
  ArchiveWriter& object(Object value);

  std::string bytes;
  std::vector<Object> objects;
};

// Each member throws Error if that is not what comes next.
class ArchiveReader {
 public:
  explicit ArchiveReader(std::string_view bytes, std::span<const Object> objects = {})
      : rest_(bytes), objects_(objects) {}

  std::string text();
  std::uint64_t number(std::uint64_t greatest = UINT64_MAX);
  Object object();

  bool is_at_end() const { return rest_.empty(); }
  bool flag() { return number(1) != 0; }
  std::uint32_t word() { return static_cast<std::uint32_t>(number(UINT32_MAX)); }
  // A count, and then that many items.
  template <typename ReadItem>
  auto list(ReadItem read_item) {
    std::vector<decltype(read_item())> items;
    for (std::uint64_t count = number(); count > 0; --count) items.push_back(read_item());
    return items;
  }

  [[noreturn]] static void refuse();

 private:
  std::string_view rest_;
  std::span<const Object> objects_;
};

}  // namespace ccs
