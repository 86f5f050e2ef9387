#include "runtime/library/text_table.h"

#include <algorithm>
#include <utility>

namespace ccs {
namespace {

constexpr std::size_t kLeastCapacity = 8;

// Eight bytes at a time, with `ignored_bits` set in each such word.
std::uint32_t hash_text(std::string_view bytes, std::uint64_t ignored_bits) {
  std::uint64_t hash = bytes.size();
  const auto mix = [&](std::uint64_t word) {
    hash = (hash ^ (word | ignored_bits)) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  };
  for (; bytes.size() >= sizeof hash; bytes.remove_prefix(sizeof hash)) {
    mix(read_unaligned<std::uint64_t>(bytes.data()));
  }
  std::uint64_t last = 0;
  for (const char byte : bytes) last = last << 8 | static_cast<unsigned char>(byte);
  mix(last);
  mix(0);  // The table uses the low bits, which the high bytes have not reached yet.
  return static_cast<std::uint32_t>(hash);
}

}  // namespace

TextTable::TextTable(Library& library, std::int32_t sort_style, std::int32_t compare_style)
    : library_(library),
      heap_(library.env.heap),
      charge_(heap_),
      comparer_(Comparer::for_items(library, compare_style)),
      is_sorted_(sort_style != 0),
      compare_style_(compare_style) {
  charge_.set(sizeof *this);
}

TextTable::~TextTable() { clear(); }

const TextTable::Entry* TextTable::find(std::string_view key) const {
  if (size_ == 0) return nullptr;
  const Entry& entry = entries_[place_of(key, hash_of(key))];
  return entry.key != 0 ? &entry : nullptr;
}

// Whatever can raise a fault comes before the table is changed.
bool TextTable::set(Address key, Address value) {
  if (2 * (size_ + 1) > entries_.size()) resize(std::max(kLeastCapacity, 2 * entries_.size()));
  const Retained new_value(heap_, as_string(value));
  const std::string_view text = library_.env.strings.bytes_at(key);
  const std::uint32_t hash = hash_of(text);
  Entry& entry = entries_[place_of(text, hash)];
  const bool is_new = entry.key == 0;
  if (is_new) {
    entry = {hash, as_string(key), 0, next_age_++};
    heap_.retain(entry.key);
    ++size_;
  }
  heap_.retain(new_value.address());
  heap_.release(std::exchange(entry.value, new_value.address()));
  return is_new;
}

bool TextTable::remove(std::string_view key) {
  const Entry* entry = find(key);
  if (entry == nullptr) return false;
  heap_.release(entry->key);
  heap_.release(entry->value);
  --size_;

  // A search ends at an empty place, so the entries that had to pass this one move up.
  auto gap = static_cast<std::size_t>(entry - entries_.data());
  for (std::size_t next = wrap(gap + 1); entries_[next].key != 0; next = wrap(next + 1)) {
    if (wrap(next - entries_[next].hash) < wrap(next - gap)) continue;
    entries_[gap] = entries_[next];
    gap = next;
  }
  entries_[gap] = {};

  // Listing and clearing take as long as the table is large.
  constexpr std::size_t kSparse = 16;
  if (entries_.size() > kLeastCapacity * kSparse && size_ * kSparse < entries_.size()) {
    entries_ = spread_over(entries_.size() / 4);
    charge_.set(sizeof *this + entries_.size() * sizeof(Entry));
  }
  return true;
}

void TextTable::clear() {
  charge_.set(sizeof *this);
  for (const Entry& entry : std::exchange(entries_, {})) {
    heap_.release(entry.key);
    heap_.release(entry.value);
  }
  size_ = 0;
}

std::vector<TextTable::Entry> TextTable::list() const {
  std::vector<Entry> listed;
  listed.reserve(size_);
  std::ranges::copy_if(entries_, std::back_inserter(listed), &Entry::key);
  const Strings& strings = library_.env.strings;
  std::ranges::stable_sort(listed, [&](const Entry& a, const Entry& b) {
    if (!is_sorted_) return a.age < b.age;
    library_.env.check_interrupts();
    return comparer_.order(strings.bytes_at(a.key), strings.bytes_at(b.key)) < 0;
  });
  return listed;
}

// Setting the bit that tells the cases of ASCII apart spares most keys a copy in lower case.
std::uint32_t TextTable::hash_of(std::string_view key) const {
  if (!comparer_.ignores_case()) return hash_text(key, 0);
  if (!library_.env.strings.measure(key).is_one_byte_each()) {
    key = change_case(library_, key, LetterCase::Lower);
  }
  return hash_text(key, 0x2020202020202020);
}

std::size_t TextTable::place_of(std::string_view key, std::uint32_t hash) const {
  for (std::size_t place = wrap(hash);; place = wrap(place + 1)) {
    const Entry& entry = entries_[place];
    if (entry.key == 0) return place;
    if (entry.hash != hash) continue;
    const std::string_view other = library_.env.strings.bytes_at(entry.key);
    if (other == key || comparer_.compare(other, key) == 0) return place;
  }
}

void TextTable::resize(std::size_t capacity) {
  charge_.set(sizeof *this + capacity * sizeof(Entry));
  entries_ = spread_over(capacity);
}

std::vector<TextTable::Entry> TextTable::spread_over(std::size_t capacity) const {
  // Only keys that were chosen to collide make so long a run, and they take quadratic time.
  constexpr std::size_t kLongRun = 1024;
  std::vector<Entry> spread(capacity);
  for (const Entry& entry : entries_) {
    if (entry.key == 0) continue;
    std::size_t place = entry.hash;
    while (spread[place & (capacity - 1)].key != 0) ++place;
    if (place - entry.hash > kLongRun) library_.env.check_interrupts();
    spread[place & (capacity - 1)] = entry;
  }
  return spread;
}

Address TextTable::as_string(Address text) const {
  Strings& strings = library_.env.strings;
  return strings.is_string(text) ? text : strings.copy(text);
}

}  // namespace ccs
