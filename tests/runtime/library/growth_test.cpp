// The shortcuts that keep work in proportion give the same results as the long way.
#include "runtime/engine/engine_state.h"
#include "tests/harness/running.h"
#include "tests/runtime/library/library_test.h"

namespace ccs::test {
namespace {

using Growth = LibraryTest;

TEST_F(Growth, WideTextIsReadAtAnyPlaceInAnyOrder) {
  EXPECT_EQ(run_script(R"(
    int code(int text, int i) { int k = (i * i + text) % 4; return k == 0 ? 97 : k == 1 ? 233 : k == 2 ? 8364 : 128512; }
    void game_start() {
      String texts[11];
      for (int t = 0; t < 11; t++) {
        texts[t] = "";
        for (int i = 0; i < 500; i++) texts[t] = texts[t].AppendChar(code(t, i));
      }
      int wrong;
      for (int n = 0; n < 4000; n++) {
        int t = n / 7 % 11, i = n * 131 % 500;
        if (texts[t].Chars[i] != code(t, i)) wrong++;
      }
      for (int n = 0; n < 500; n++) texts[0] = texts[0].ReplaceCharAt(n * 7 % 500, code(1, n * 7 % 500));
      Display("%d %d %d", wrong, texts[0] == texts[1], texts[0].Length);
    })"),
            "0 1 500\n");
}

TEST_F(Growth, FormatCountsTheCharactersOfLongArguments) {
  EXPECT_EQ(run(R"(
    String s = "";
    for (int i = 0; i < 100; i++) s = String.Format("%s%s", s, "é");
    String both = String.Format("€%sü%d%s!", s, 12, s);
    Display("%d %d %d", s.Length, both.Length, both.Chars[101]);)"),
            "100 205 252\n");
}

TEST_F(Growth, TheHalvesOfACharacterCountAsOneWhenTheyMeet) {
  Engine engine;
  const ModuleId module = link_all(engine, {compile(R"(
    int appended(String a, String b) { return a.Append(b).Length; }
    int formatted(String a, String b) { return String.Format("%s%s", a, b).Length; })")});
  const std::string first = std::string(99, 'a') + "\xC3";
  const std::string second = "\xA9" + std::string(100, 'b');
  EXPECT_EQ(*engine.call(module, "appended", first, second), 200);
  EXPECT_EQ(*engine.call(module, "formatted", first, second), 200);
}

TEST(Dictionary, GivesBackItsRoomAndKeepsItsOrder) {
  Engine engine;
  const ModuleId module = link_all(engine, {compile(R"(
    Dictionary* d;
    String use() {
      d = Dictionary.Create();
      for (int i = 0; i < 20000; i++) d.Set(String.Format("%d", i), "");
      for (int i = 0; i < 20000; i++) if (i % 7000 != 5) d.Remove(String.Format("%d", i));
      return String.Join(d.GetKeysAsArray(), ",");
    })")});
  EXPECT_EQ(*engine.call<std::string>(module, "use"), "5,7005,14005");
  engine.count_live_objects();
  EXPECT_LT(EngineState::of(engine).env.heap.bytes_in_use(), 20'000U);
}

TEST(Precompile, LeavesTheFirstCallNothingToTranslate) {
  Engine engine;
  const ModuleId module = link_all(engine, {compile("int twice(int n) { return 2 * n; }")});
  const Heap& heap = EngineState::of(engine).env.heap;
  const std::size_t without_code = heap.bytes_in_use();
  engine.precompile(module);
  const std::size_t with_code = heap.bytes_in_use();
  EXPECT_GT(with_code, without_code);
  EXPECT_EQ(*engine.call(module, "twice", 4), 8);
  EXPECT_EQ(heap.bytes_in_use(), with_code);
}

}  // namespace
}  // namespace ccs::test
