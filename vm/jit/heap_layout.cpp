#include "vm/jit/heap_layout.h"

#include <algorithm>

namespace ccs::jit {

std::optional<ObjectHeader> small_object_of(const Instruction& call) {
  constexpr std::uint64_t kLargest = 256 - sizeof(ObjectHeader);
  const bool is_array = call.immediates[0] == Environment::kNewArray;
  const auto is_constant = [](const Input& input) { return input.at.is_constant(); };
  if (!is_array && call.immediates[0] != Environment::kNewObject) return std::nullopt;
  if (!std::ranges::all_of(call.inputs, is_constant)) return std::nullopt;

  const Word length = is_array ? call.inputs[1].at.number : 0;
  const std::uint64_t size = std::uint64_t{is_array ? length : 1} * call.inputs.back().at.number;
  if (size > kLargest || length > kLargest) return std::nullopt;
  return ObjectHeader{TypeId{call.inputs[0].at.number}, length, static_cast<Word>(size)};
}

HeapLayout::HeapLayout(const Heap& heap)
    : free_lists(heap.blocks_.free_lists_.data()),
      budget(&heap.budget_),
      bytes_in_use(&heap.blocks_.bytes_in_use_),
      unclaimed_end(&heap.unclaimed_end_),
      states(&heap.blocks_.state(0)),
      first_block_size(&heap.blocks_.page_of(0).block_size),
      handle_places(heap.handle_places_.as<std::uint8_t>()) {}

}  // namespace ccs::jit
