// The hash table behind Dictionary and Set.
//
// Keys and values are Strings, which never change, so the table holds on to them instead of copying
// their text. It is one flat array: the nodes of std::unordered_map took a third of the time of a
// script that uses a Dictionary. Order only shows when the entries are listed, so that is when a
// sorted table is sorted.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/binding/external_memory.h"
#include "runtime/library/library.h"
#include "runtime/library/text.h"

namespace ccs {

class TextTable final : public HostData {
 public:
  struct Entry {
    std::uint32_t hash = 0;
    Address key = 0;  // As it was first spelt. Null in an empty place.
    Address value = 0;
    std::uint32_t age = 0;
  };

  TextTable(Library& library, std::int32_t sort_style, std::int32_t compare_style);
  TextTable(const TextTable&) = delete;
  TextTable& operator=(const TextTable&) = delete;
  ~TextTable() override;

  bool is_sorted() const { return is_sorted_; }
  std::int32_t compare_style() const { return compare_style_; }
  std::size_t size() const { return size_; }

  const Entry* find(std::string_view key) const;
  // These are addresses of any text, and the value may be null. Says whether the key is new.
  bool set(Address key, Address value);
  bool remove(std::string_view key);
  void clear();

  // Unsorted entries come in the order in which they were added.
  std::vector<Entry> list() const;

 private:
  std::uint32_t hash_of(std::string_view key) const;
  // Where the key is, or else where it would go.
  std::size_t place_of(std::string_view key, std::uint32_t hash) const;
  std::size_t wrap(std::size_t place) const { return place & (entries_.size() - 1); }
  void resize(std::size_t capacity);
  std::vector<Entry> spread_over(std::size_t capacity) const;
  Address as_string(Address text) const;

  Library& library_;
  Heap& heap_;
  ExternalMemory charge_;
  Comparer comparer_;
  bool is_sorted_;
  std::int32_t compare_style_;
  std::vector<Entry> entries_;  // A power of two of them, at most half in use.
  std::size_t size_ = 0;
  std::uint32_t next_age_ = 0;
};

}  // namespace ccs
