// The heap agrees with a plain graph: it frees all that cannot be reached, and nothing else.
#include "vm/memory/heap.h"

#include <map>
#include <set>

#include "tests/properties/property.h"

namespace ccs::test {
namespace {

std::size_t count_objects(Heap& heap) {
  std::size_t count = 0;
  heap.for_each_object([&](const ManagedType&, std::uint32_t) { ++count; });
  return count;
}

// Arrays of handles, which globals, frames and the host hold. Each change is made both to a heap
// and to a plain graph.
class HeapModel {
 public:
  static constexpr std::size_t kRoots = 6;

  void take_a_step() {
    const Address holder = any_reachable();
    const std::size_t root = any_below(kRoots);
    const Address object = one_in(4) ? 0 : one_in(2) ? any_reachable() : create();
    if (holder != 0 && !one_in(4)) {
      const std::uint32_t index = any_below(std::min<std::size_t>(children_[holder].size(), 4));
      heap_.store_handle(holder + index * kWordSize, object);
      children_[holder][index] = object;
    } else if (one_in(3)) {
      heap_.retain(object);
      heap_.release(std::exchange(retained_[root], object));
    } else if (one_in(2)) {
      heap_.store_handle(globals_address_ + static_cast<Address>(root) * kWordSize, object);
      globals_[root] = object;
    } else {
      locals_[root] = object;
    }
  }

  void expect_all_intact() {
    for (const Address object : reachable()) {
      RC_ASSERT(heap_.is_object(object));
      const std::vector<Address>& children = children_[object];
      RC_ASSERT(heap_.header(object).length == children.size());
      RC_ASSERT(std::memcmp(arena_.memory().at(object), children.data(),
                            children.size() * kWordSize) == 0);
    }
  }

  std::set<Address> reachable() {
    std::set<Address> found;
    std::vector<Address> pending(globals_.begin(), globals_.end());
    pending.insert(pending.end(), locals_.begin(), locals_.end());
    pending.insert(pending.end(), retained_.begin(), retained_.end());
    while (!pending.empty()) {
      const Address object = pending.back();
      pending.pop_back();
      if (object == 0 || !found.insert(object).second) continue;
      std::copy_n(children_[object].begin(), std::min<std::size_t>(children_[object].size(), 4),
                  std::back_inserter(pending));
    }
    return found;
  }

  // Memory that is charged for a moment makes a collection worth beginning.
  void begin_collecting() {
    constexpr std::size_t kPressure = 3 << 20;
    RC_ASSERT(heap_.charge_if_there_is_room(kPressure));
    heap_.sweep();
    heap_.collect_ahead(1);
    heap_.refund(kPressure);
  }

  Heap& heap() { return heap_; }

 private:
  Address any_reachable() {
    const std::set<Address> all = reachable();
    return all.empty() ? 0 : *std::next(all.begin(), any_below(all.size()));
  }

  // From the smallest size class to blocks of several pages.
  Address create() {
    const std::uint32_t length = 1 + any_below(std::size_t{1} << any_below(13));
    const Address array = heap_.new_array(TypeId::HandleArray, as_int(length), kWordSize);
    children_[array].assign(length, 0);
    return array;
  }

  // A frame may hold no more than the address of an object's last byte.
  void pin_locals() {
    for (const Address object : locals_) {
      if (object != 0) heap_.pin(object + heap_.header(object).size - 1);
    }
  }

  Arena arena_{8 << 20, kPageSize};
  TypeTable types_;
  Heap heap_{arena_, types_, [this] { pin_locals(); }};
  Address globals_address_ = heap_.allocate_data(kRoots * kWordSize)->address;

  std::array<Address, kRoots> globals_{};
  std::array<Address, kRoots> locals_{};
  std::array<Address, kRoots> retained_{};
  std::map<Address, std::vector<Address>> children_;
};

TEST(Heap, KeepsExactlyWhatCanBeReached) {
  expect_property([] {
    HeapModel model;
    for (std::uint32_t steps = any_below(200); steps > 0; --steps) {
      model.take_a_step();
      if (!one_in(10)) continue;
      one_in(4) ? model.heap().collect() : model.heap().sweep();
      model.expect_all_intact();
    }
    model.heap().collect();
    model.expect_all_intact();
    RC_ASSERT(count_objects(model.heap()) == model.reachable().size());
  });
}

TEST(Heap, KeepsWhatCanBeReachedWhileItChangesBetweenSteps) {
  expect_property([] {
    HeapModel model;
    for (int round = 0; round < 4; ++round) {
      for (int steps = 0; steps < 20; ++steps) model.take_a_step();
      model.begin_collecting();
      while (model.heap().collect_ahead(Work{1} << any_below(13))) {
        for (std::uint32_t steps = any_below(4); steps > 0; --steps) model.take_a_step();
        model.expect_all_intact();
      }
    }
    model.heap().sweep();
    model.begin_collecting();
    while (model.heap().collect_ahead(1000)) model.expect_all_intact();
    RC_ASSERT(count_objects(model.heap()) == model.reachable().size());
  });
}

}  // namespace
}  // namespace ccs::test
