// Utils: sorting dynamic arrays in place.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "runtime/library/library.h"
#include "runtime/library/text.h"

namespace ccs {
namespace {

constexpr std::int32_t kAscending = 1, kDescending = 2;

// Moving handles about within one array changes no count. The cycle collector need not hear of it
// only because Strings hold no handles.
template <typename Less>
void sort_words(Library& library, Handle array, std::int32_t direction, Less less) {
  if (direction != kAscending && direction != kDescending) return;
  const std::span<std::uint8_t> bytes = library.array_bytes(array);
  library.need_working_memory(bytes.size() * 3 / 2);  // The sort takes half as much again.
  std::vector<Word> words(bytes.size() / kWordSize);
  if (words.empty()) return;
  std::memcpy(words.data(), bytes.data(), words.size() * kWordSize);
  std::ranges::stable_sort(words, [&](Word a, Word b) {
    library.env.check_interrupts();
    return direction == kAscending ? less(a, b) : less(b, a);
  });
  std::memcpy(bytes.data(), words.data(), words.size() * kWordSize);
}

void sort_ints(Library& library, Handle array, std::int32_t direction) {
  sort_words(library, array, direction, [](Word a, Word b) { return as_int(a) < as_int(b); });
}

// A sort needs an order in which NaN has a place too.
void sort_floats(Library& library, Handle array, std::int32_t direction) {
  sort_words(library, array, direction, [](Word a, Word b) {
    return as_float(a) < as_float(b) || (std::isnan(as_float(b)) && !std::isnan(as_float(a)));
  });
}

void sort_strings(Library& library, Handle array, std::int32_t style, std::int32_t direction) {
  const Comparer comparer = Comparer::for_items(library, style);
  const Strings& strings = library.env.strings;
  sort_words(library, array, direction, [&](Address a, Address b) {
    if (a == 0 || b == 0) return a == 0 && b != 0;
    return comparer.order(strings.bytes_at(a), strings.bytes_at(b)) < 0;
  });
}

}  // namespace

void define_sorting(Library& library) {
  library.define<sort_ints>("Utils::SortInts^2");
  library.define<sort_floats>("Utils::SortFloats^2");
  library.define<sort_strings>("Utils::SortStrings^3");
}

}  // namespace ccs
