// Chains of entries and queues of events take work in proportion, as their allocations show.
#include <fmt/core.h>

#include "tests/framework/entries/host_test.h"
#include "tests/harness/allocations.h"

namespace ccs::test {
namespace {

class EntryGrowth : public HostTest {
 protected:
  void write_entry(const std::string& id, const std::string& needs, std::string_view header,
                   std::string_view script) const {
    write(id + ".ash", header);
    write(id + ".asc",
          fmt::format("[runtime]{}\n{}",
                      needs.empty() ? "" : "[runtime.depends required=\"" + needs + "\"]", script));
  }

  std::size_t allocations_for_chain(int length) const {
    write_entry("e100", "", "import int F100();", "int F100() { return 1; }");
    for (int i = 101; i < 100 + length; ++i) {
      write_entry(fmt::format("e{}", i), fmt::format("e{}", i - 1),
                  fmt::format("import int F{}();", i),
                  fmt::format("int F{}() {{ return F{}() + F100(); }}", i, i - 1));
    }
    Game game(tree_options());
    const std::size_t before = count_allocations();
    game.start();
    EXPECT_EQ(game.problems(), "");
    return count_allocations() - before;
  }
};

TEST_F(EntryGrowth, AChainReadsEachHeaderOnce) {
  const std::size_t short_chain = allocations_for_chain(25);
  EXPECT_LT(allocations_for_chain(100), short_chain * 5);
}

TEST_F(EntryGrowth, AnEntrySeesNothingOfTheHeadersThatTheOneBeforeItSaw) {
  const auto saying = [](std::string_view what) {
    return fmt::format(R"(void Update(ScriptContext* c) {{ Display("%d", {}); }})", what);
  };
  write("shared.ash", "#define SHARED 100");
  write_entry("a", "", "#include \"shared.ash\"", "");
  write_entry("b1", "a", "#define SIDE 1", "");
  write_entry("b2", "b1", "#include \"shared.ash\"", saying("SHARED + SIDE"));
  write_entry("c1", "a", "#define SIDE 2", "");
  write_entry("c2", "c1", "", saying("SHARED + SIDE"));
  write_entry("d", "", "#define SHARED 7", saying("SHARED"));
  game_.start();
  game_.frames(1);
  EXPECT_EQ(game_.said(), (Lines{"101", "102", "7"}));

  write("shared.ash", "#define SHARED 200");
  EXPECT_TRUE(host_.reload("a"));
  game_.frames(1);
  EXPECT_EQ(game_.said(), (Lines{"201", "202", "7"}));
}

TEST_F(EntryGrowth, AHeaderMayUseWhatEachEntryThatSeesItDefines) {
  write_entry("a", "", "int Twice() { return 2 * Own(); }", "int Own() { return 1; }");
  write_entry(
      "b", "a", "",
      R"(int Own() { return 4; } void Start(ScriptContext* c) { Display("%d", Twice()); })");
  game_.start();
  EXPECT_EQ(game_.said(), Lines{"8"});
}

TEST_F(EntryGrowth, AQueuedEventAllocatesOnlyItsPlaceInTheQueue) {
  ASSERT_TRUE(bus_.declare({"Hit", {{"Damage", 1}, {"By", std::string("nobody")}}}));
  ASSERT_TRUE(bus_.declare({"Heal", {{"Share", 0.5F}, {"Points", 3}}}));
  write("a.asc", R"([runtime]
    int total, wrong;
    Hit* kept;
    void OnHit(Hit* hit) { total += hit.Damage; if (kept == null) kept = hit; }
    void OnHeal(Heal* heal) { if (heal.EventName != "Heal" || heal.Points != 3) wrong++; }
    void Start(ScriptContext* c) { Hit.Listen(OnHit); Heal.Listen(OnHeal); }
    void Update(ScriptContext* c) {
      for (int i = 0; i < 4; i++) {
        Hit* hit = Hit.Create();
        if (hit.Damage != 1 || hit.By != "nobody") wrong++;
        hit.Damage = 2;
        hit.By = String.Format("%d", c.FrameIndex);
        hit.Fire();
        Heal.Create().Fire();
      }
      if (c.FrameIndex == 600) Display("%d %d %s", total, wrong, kept.By);
    })");
  game_.start();
  game_.frames(600);
  EXPECT_EQ(game_.said(), Lines{"4792 0 1"});
  const std::size_t before = count_allocations();
  game_.frames(100);
  EXPECT_LT(count_allocations() - before, 100 * 8 * 2);
}

}  // namespace
}  // namespace ccs::test
