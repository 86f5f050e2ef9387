// A vector of plain values that holds the first few itself. The translator makes thousands of short
// lists for one function, and allocating them was a quarter of its time.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>

namespace ccs {

template <typename T, std::uint32_t Few>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  SmallVector() = default;
  SmallVector(std::initializer_list<T> items) : SmallVector(items.begin(), items.end()) {}
  template <std::forward_iterator Iterator>
  SmallVector(Iterator first, const Iterator& last) {
    for (; first != last; ++first) push_back(*first);
  }
  SmallVector(const SmallVector& other) { *this = other; }
  SmallVector(SmallVector&& other) noexcept { *this = std::move(other); }
  ~SmallVector() = default;

  SmallVector& operator=(const SmallVector& other) {
    if (this == &other) return *this;
    if (many_ == nullptr && other.many_ == nullptr) {
      few_ = other.few_;
    } else {
      reserve(other.size_);
      std::copy(other.begin(), other.end(), begin());
    }
    size_ = other.size_;
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    few_ = other.few_;
    many_ = std::move(other.many_);
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, Few);
    return *this;
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return many_ != nullptr ? many_.get() : few_.data(); }
  const T* begin() const { return many_ != nullptr ? many_.get() : few_.data(); }
  T* end() { return begin() + size_; }
  const T* end() const { return begin() + size_; }
  auto rbegin() const { return std::reverse_iterator(end()); }
  auto rend() const { return std::reverse_iterator(begin()); }
  T& operator[](std::size_t index) { return begin()[index]; }
  const T& operator[](std::size_t index) const { return begin()[index]; }
  T& front() { return *begin(); }
  const T& front() const { return *begin(); }
  T& back() { return end()[-1]; }
  const T& back() const { return end()[-1]; }

  bool operator==(const SmallVector& other) const { return std::ranges::equal(*this, other); }

  void reserve(std::size_t count) {
    if (count > capacity_) grow(count);
  }
  void push_back(T item) {
    reserve(size_ + 1);
    begin()[size_++] = item;
  }
  void pop_back() { --size_; }
  void clear() { size_ = 0; }
  void shrink_to(std::size_t size) { size_ = static_cast<std::uint32_t>(size); }
  void resize(std::size_t size, T item) {
    while (size_ < size) push_back(item);
    shrink_to(size);
  }

  // The items must not be this vector's own.
  template <typename Range>
  void append(const Range& items) {
    for (const T& item : items) push_back(item);
  }
  template <typename Range>
  void prepend(const Range& items) {
    const std::size_t old_size = size_;
    append(items);
    std::rotate(begin(), begin() + old_size, end());
  }
  void insert_before_last(T item) { push_back(std::exchange(back(), item)); }
  template <typename Predicate>
  void erase_if(Predicate goes) {
    size_ = static_cast<std::uint32_t>(std::remove_if(begin(), end(), goes) - begin());
  }

 private:
  [[gnu::noinline]] void grow(std::size_t least) {
    const std::size_t capacity = std::max(least, std::size_t{2} * capacity_);
    auto items = std::make_unique_for_overwrite<T[]>(capacity);
    std::copy(begin(), end(), items.get());
    many_ = std::move(items);
    capacity_ = static_cast<std::uint32_t>(capacity);
  }

  std::unique_ptr<T[]> many_;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = Few;
  std::array<T, Few> few_{};
};

}  // namespace ccs
