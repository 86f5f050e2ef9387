// Ids are enums without enumerators, so that an id of one kind cannot stand for another.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

namespace ccs {

template <typename Id>
requires std::is_enum_v<Id>
constexpr std::underlying_type_t<Id> number_of(Id id) {
  return static_cast<std::underlying_type_t<Id>>(id);
}

// A vector that is indexed by one kind of id.
template <typename Id, typename T>
class IdVector {
  using Storage = std::vector<T>;

 public:
  IdVector() = default;
  explicit IdVector(std::size_t size, const T& value = T()) : items_(size, value) {}

  Id next_id() const { return static_cast<Id>(items_.size()); }
  Id add(T item) {
    items_.push_back(std::move(item));
    return static_cast<Id>(items_.size() - 1);
  }

  typename Storage::reference operator[](Id id) { return items_[number_of(id)]; }
  typename Storage::const_reference operator[](Id id) const { return items_[number_of(id)]; }

  bool contains(Id id) const { return number_of(id) < items_.size(); }
  std::size_t size() const { return items_.size(); }
  void reserve(std::size_t size) { items_.reserve(size); }
  void resize(std::size_t size) { items_.resize(size); }
  void resize(std::size_t size, const T& value) { items_.resize(size, value); }

  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  Storage items_;
};

}  // namespace ccs
