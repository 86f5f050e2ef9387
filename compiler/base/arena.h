// Memory for trees and symbols: taken in order, and given back all at once.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace ccs::compiler {

class Arena {
 public:
  template <typename T>
  T* make(T value) {
    return std::construct_at(storage<T>(1), std::move(value));
  }

  // For the commonest nodes. To copy one that has just been put together stalls the processor.
  template <typename T, typename... Parts>
  T* make_in_place(const Parts&... parts) {
    return new (storage<T>(1)) T{parts...};
  }

  template <typename T>
  std::span<T> make_array(std::size_t count) {
    T* first = storage<T>(count);
    std::uninitialized_value_construct_n(first, count);
    return {first, count};
  }

  std::string_view copy(std::string_view text) {
    const std::span<char> characters = make_array<char>(text.size() + 1);
    std::ranges::copy(text, characters.begin());
    return {characters.data(), text.size()};
  }

 private:
  template <typename T>
  T* storage(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>, "an arena runs no destructors");
    return std::pmr::polymorphic_allocator<T>(&memory_).allocate(count);
  }

  static constexpr std::size_t kFirstBlockSize = 4096;
  std::pmr::monotonic_buffer_resource memory_{kFirstBlockSize, std::pmr::new_delete_resource()};
};

// A sequence that is linked through its elements' `next`. It is trivial, so that it can be one of
// the parser's semantic values; `{}` is the empty list.
template <typename T>
struct List {
  T* first;
  T* last;
  std::size_t size;

  void append(T* element) {
    (last != nullptr ? last->next : first) = element;
    last = element;
    ++size;
  }

  struct Iterator {
    const T* element;

    const T& operator*() const { return *element; }
    void operator++() { element = element->next; }
    bool operator==(const Iterator&) const = default;
  };
  Iterator begin() const { return {first}; }
  Iterator end() const { return {nullptr}; }
  bool empty() const { return size == 0; }
};

}  // namespace ccs::compiler
