// The heap frees all that cannot be reached, and nothing else.
#include "vm/heap.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "runtime/library/library.h"
#include "tests/harness/running.h"

namespace ccs::test {
namespace {

std::size_t count_objects(Heap& heap) {
  std::size_t count = 0;
  heap.for_each_object([&](const ManagedType&, std::uint32_t) { ++count; });
  return count;
}

// Arrays of handles, which some globals and some frames hold. Each change is made both to a heap
// and to a plain graph.
class HeapModel : public testing::TestWithParam<unsigned> {
 protected:
  static constexpr std::size_t kRoots = 6;

  void take_a_step() {
    const Address holder = any_reachable();
    const std::size_t root = below(kRoots);
    const Address object = below(4) == 0 ? 0 : below(2) == 0 ? any_reachable() : create();
    if (holder != 0 && below(8) != 0) {
      const std::uint32_t index = below(std::min<std::size_t>(children_[holder].size(), 4));
      heap_.store_handle(holder + index * kWordSize, object);
      children_[holder][index] = object;
    } else if (below(2) == 0) {
      heap_.store_handle(globals_address_ + static_cast<Address>(root) * kWordSize, object);
      globals_[root] = object;
    } else {
      locals_[root] = object;
    }
  }

  void expect_all_intact() {
    for (const Address object : reachable()) {
      ASSERT_TRUE(heap_.is_object(object));
      const std::vector<Address>& children = children_[object];
      ASSERT_EQ(heap_.header(object).length, children.size());
      ASSERT_EQ(
          std::memcmp(arena_.memory().at(object), children.data(), children.size() * kWordSize), 0);
    }
  }

  std::set<Address> reachable() {
    std::set<Address> found;
    std::vector<Address> pending(globals_.begin(), globals_.end());
    pending.insert(pending.end(), locals_.begin(), locals_.end());
    while (!pending.empty()) {
      const Address object = pending.back();
      pending.pop_back();
      if (object == 0 || !found.insert(object).second) continue;
      std::copy_n(children_[object].begin(), std::min<std::size_t>(children_[object].size(), 4),
                  std::back_inserter(pending));
    }
    return found;
  }

  Heap& heap() { return heap_; }

 private:
  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }

  Address any_reachable() {
    const std::set<Address> all = reachable();
    return all.empty() ? 0 : *std::next(all.begin(), below(all.size()));
  }

  // From the smallest size class to blocks of several pages.
  Address create() {
    const std::uint32_t length = 1 + below(std::size_t{1} << below(13));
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

  std::mt19937 random_{GetParam()};
  Arena arena_{1 << 20, kPageSize};
  TypeTable types_;
  Heap heap_{arena_, types_, [this] { pin_locals(); }};
  Address globals_address_ = heap_.allocate_data(kRoots * kWordSize)->address;

  std::array<Address, kRoots> globals_{};
  std::array<Address, kRoots> locals_{};
  std::map<Address, std::vector<Address>> children_;
};

INSTANTIATE_TEST_SUITE_P(Seeds, HeapModel, testing::Values(1, 2, 3));

TEST_P(HeapModel, KeepsExactlyWhatCanBeReached) {
  for (int step = 1; step <= 2000; ++step) {
    take_a_step();
    if (step % 10 != 0) continue;
    step % 100 == 0 ? heap().collect() : heap().sweep();
    ASSERT_NO_FATAL_FAILURE(expect_all_intact()) << "step " << step;
    if (step % 100 == 0) {
      ASSERT_EQ(count_objects(heap()), reachable().size()) << "step " << step;
    }
  }
}

TEST(Heap, MarksAndFreesAChainOfTwoMillionWithoutRecursion) {
  Engine engine;
  const ModuleId module = link_all(engine, {compile(R"(
    managed struct Link { Link* next; };
    Link* chain;
    void build() {
      for (int i = 0; i < 2000000; i++) { Link* link = new Link; link.next = chain; chain = link; }
    }
    void drop() { chain = null; })")});
  ASSERT_TRUE(engine.call(module, "build"));
  EXPECT_EQ(engine.count_live_objects(), 2'000'000U);
  ASSERT_TRUE(engine.call(module, "drop"));
  EXPECT_EQ(engine.count_live_objects(), 0U);
}

// Each line has an object that only a temporary, an argument, `this` or a library function holds
// while another is made. Freed too soon, its block is taken by that other.
constexpr const char* kPrecariousObjects = R"(
  managed struct Box { int number; String label; Box* inner; };
  struct Holder { char misaligner; String text; int cells[20]; };
  Box* global;

  Box* box(int number) { Box* made = new Box; made.number = number; return made; }
  int drop_global() { global = null; return box(-1).number + 1; }
  int sum(Box* a, Box* b, Box* c) { return a.number + b.number + c.number; }
  int later(int zero, Box* a) { return a.number + zero; }
  int outlive(this Box*) { return drop_global() + this.number; }
  String spell(int n) { return n == 0 ? "" : String.Format("%d", n).Append(spell(n - 1)); }
  String from_holder(int i) {
    Holder holder;
    holder.cells[i] = i;
    holder.text = spell(2);
    spell(2);
    return holder.text;
  }

  void main() {
    Display("%d", sum(box(1), box(2), box(3)));
    global = box(4);
    Display("%d", later(drop_global(), global));
    global = box(5);
    Display("%d", global.outlive());
    Display("%s %s", spell(5), from_holder(3));
    Display("%s", String.Join(spell(4).Replace("3", ",3,").Split(","), spell(1).Append("-")));
    Dictionary* words = Dictionary.Create(eSorted);
    words.Set(spell(2), spell(3));
    words.Set(spell(1), words.Get(spell(2)).Substring(1, 2));
    Display("%s", String.Join(words.GetValuesAsArray(), "+"));
  })";

TEST(Heap, FreesNothingInUseWhenItCollectsAtEveryAllocation) {
  for (const bool translates : {false, true}) {
    std::string output;
    Machine machine({}, true, translates);
    Library::Options options{};
    options.display = [&](std::string_view line) { output.append(line) += '|'; };
    const Library library(machine, options);
    Environment& env = machine.environment();
    env.heap.collect_at_every_allocation();

    ASSERT_TRUE(env.program.link({compile(kPrecariousObjects)}));
    const FunctionId main = env.program.modules()[0]->functions.at("main").id;
    EXPECT_NO_THROW(machine.call(main, {}));
    EXPECT_EQ(output, "6|4|5|54321 21|41-31-21|21+321|");
  }
}

}  // namespace
}  // namespace ccs::test
