// A vector of plain values for the paths that every call from the host takes. std::vector's
// push_back is not inlined there, and its resize cannot be told that it only shrinks.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace ccs {

template <typename T>
class Stack {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Stack() = default;
  Stack(Stack&& other) noexcept { *this = std::move(other); }
  Stack& operator=(Stack&& other) noexcept {
    std::swap(items_, other.items_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    return *this;
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() const { return items_.get(); }
  T* end() const { return items_.get() + size_; }
  T& operator[](std::size_t index) const { return items_[index]; }
  T& back() const { return items_[size_ - 1]; }
  std::span<T> from(std::size_t first) const { return {begin() + first, end()}; }

  [[gnu::always_inline]] void push_back(T item) { *extend(1) = item; }
  void pop_back() { --size_; }
  void shrink_to(std::size_t size) { size_ = size; }

  // Gives the first of the new items, which hold anything.
  [[gnu::always_inline]] T* extend(std::size_t count) {
    if (size_ + count > capacity_) [[unlikely]]
      grow(size_ + count);
    return begin() + std::exchange(size_, size_ + count);
  }

 private:
  [[gnu::noinline]] void grow(std::size_t least) {
    const std::size_t capacity = std::max(least, 2 * capacity_);
    auto items = std::make_unique_for_overwrite<T[]>(capacity);
    std::copy(begin(), end(), items.get());
    items_ = std::move(items);
    capacity_ = capacity;
  }

  std::unique_ptr<T[]> items_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace ccs
