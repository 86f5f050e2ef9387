// Scripts that aim at the corners of native code. `run` compares them on all tiers.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/harness/running.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// `pattern` with each # replaced by 0, 1, and so on.
std::string repeated(std::string_view pattern, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    for (const char letter : pattern)
      text += letter == '#' ? std::to_string(i) : std::string{letter};
  }
  return text;
}

TEST(NativeCode, KeepsMoreValuesThanThereAreRegisters) {
  const std::string text =
      "int main() {" + repeated("int a# = #; float f# = #.5;", 24) +
      "for (int i = 0; i < 50; i++) { int held = a0; float kept = f0;" +
      repeated("{ int next = a#; a# = held + i; held = next; }", 24) +
      repeated("{ float next = f#; f# = kept; kept = next; }", 24) +
      R"(if (i % 7 == 0) Display("%d", held); a0 = held; f0 = kept + 1.0; } return 0)" +
      repeated(" + a# * # + FloatToInt(f#) * #", 24) + "; }";
  EXPECT_THAT(run({compile(text)}), StartsWith("23\n"));
}

TEST(NativeCode, PassesMoreArgumentsThanThereAreRegisters) {
  const std::string text = "int f(int n" + repeated(", int a#, float f#", 6) +
                           ") { if (n == 0) return 0" + repeated(" + a# * # + FloatToInt(f#)", 6) +
                           "; return f(n - 1" + repeated(", FloatToInt(f#), IntToFloat(a#)", 6) +
                           "); } int main() { return f(21" + repeated(", 1, #.0", 6) + "); }";
  EXPECT_EQ(run({compile(text)}), "61");
}

TEST(NativeCode, RecursesPastTheEndOfItsOwnStack) {
  // The values that wait for each call take no room on the script's stack.
  const std::string text = "int g[64]; int n; int f() { n++; if (n == 3000) return 0;" +
                           repeated("g[#] += n;", 2) + "return f() + 1; }" +
                           "int main() { return f(); }";
  EXPECT_EQ(run({compile(text)}, {.stack_size = 16 << 10}), "2999");
  EXPECT_THAT(run({compile(text)}, {.stack_size = 8 << 10}), HasSubstr("stack-overflow"));
}

TEST(NativeCode, DividesAsTheReferenceDoes) {
  std::string text = R"(int values[9]; int hash;
    int main() {
      values[1] = 1; values[2] = -1; values[3] = 2147483647; values[4] = -2147483647 - 1;
      values[5] = 7; values[6] = -7; values[7] = -64; values[8] = 1000003;
      for (int i = 0; i < 9; i++) {
        int a = values[i];
        for (int j = 1; j < 9; j++) hash = hash * 31 + a / values[j] + a % values[j] * 5;)";
  for (const int divisor : {2, 3, 7, 64, 1000003, 1 << 30, 2147483647}) {
    text += fmt::format(
        R"(Display("%d %d", a / {0}, a % {0}); if (a >= 0) Display("%d %d", a / {0}, a % {0});)",
        divisor);
  }
  EXPECT_THAT(run({compile(text + "} return hash; }")}), HasSubstr("\n-1073741824 0\n"));
}

TEST(NativeCode, RoundsAsTheLibraryDoes) {
  const std::string text = R"(float values[10]; RoundDirection ways[3];
    int main() {
      values[0] = 0.49999997; values[1] = 0.5; values[2] = 2.5; values[3] = 8388609.0;
      values[4] = 2147483520.0; values[5] = 2147483648.0; values[6] = 0.0001; values[7] = 1.5;
      values[8] = Maths.Log(-1.0);
      ways[0] = eRoundDown; ways[1] = eRoundNearest; ways[2] = eRoundUp;
      int wrong = 0;
      for (int i = 0; i < 20; i++) {
        float x = values[i / 2];
        if (i % 2) x = -x;
        wrong += FloatToInt(x, eRoundDown) != FloatToInt(x, ways[0]);
        wrong += FloatToInt(x, eRoundNearest) != FloatToInt(x, ways[1]);
        wrong += FloatToInt(x, eRoundUp) != FloatToInt(x, ways[2]);
      }
      return wrong;
    })";
  EXPECT_EQ(run({compile(text)}), "0");
}

TEST(NativeCode, KeepsTheCheckOfACounterThatCanWrap) {
  for (const char* loop :
       {"for (int i = 0; i <= 2147483647; i += 1073741824) if (i < 4) a[i]++;",
        "for (int i = 1; i < n; i += 2147483647) if (i < 4) a[i]++;",
        "for (int i = 3; i > -n; i -= 2147483647) if (i >= 0) a[i]++;",
        "for (int i = 0; i <= 4; i++) a[i]++;", "for (int i = 3; i >= -1; i--) a[i % 4]++;"}) {
    EXPECT_THAT(
        run({compile(fmt::format("int a[4]; int n = 2147483647; int main() {{ {} }}", loop))}),
        HasSubstr("index-out-of-range"))
        << loop;
  }
}

TEST(NativeCode, SeesAStoreThroughAnotherName) {
  const std::string text = R"(
    struct Pair { int a, b; import int Spin(int rounds); };
    Pair pairs[2];
    int Pair::Spin(int rounds) {
      if (rounds > 100) return this.Spin(rounds - 1);
      for (int i = 0; i < rounds; i++) { this.a += pairs[1].a + 1; pairs[i & 1].b += this.b + 1; }
      return this.a + this.b;
    }
    int Mix(int x[], int y[], int n) {
      if (n > 100) return Mix(x, y, n - 1);
      for (int i = 0; i < n; i++) { int old = x[1]; y[i & 1] = old + 1; x[0] += x[1] - old; }
      return x[0] + x[1];
    }
    int main() {
      int both[] = new int[2];
      Display("%d", Mix(both, both, 104));
      return pairs[1].Spin(104);
    })";
  EXPECT_THAT(run({compile(text)}), StartsWith("101\n"));
}

TEST(NativeCode, HoldsAnArrayByAnyPointerIntoIt) {
  const std::string text = R"(
    int Churn(int n) { if (n == 0) return 1; int junk[] = new int[3]; junk[1] = 99; return Churn(n - 1); }
    int[] Make() { int made[] = new int[3]; made[1] = 5; return made; }
    int main() {
      int sum = 0;
      int held[] = Make();
      for (int i = 0; i < 20; i++) { held[1] += Churn(4); sum += Churn(3) + Make()[Churn(3)]; }
      return sum * 100 + held[1];
    })";
  EXPECT_EQ(run({compile(text)}, {.collects_at_every_allocation = true}), "12025");
}

TEST(NativeCode, StartsAtAnyLoopOfANest) {
  const std::string text = R"(
    int main() {
      int hash = 0;
      char seen[8];
      for (int a = 0; a < 5; a++) {
        float scale = IntToFloat(a) / 2.0;
        for (int b = 0; b < 5; b++) {
          if (b == a) continue;
          int c = 0;
          while (c < 6) { hash = hash * 31 + a * b + c + seen[c]; seen[b]++; c++; if (hash % 9 == 0) break; }
          do { c--; hash += FloatToInt(scale) + c; } while (c > 0);
          if (hash % 11 == 0) break;
        }
      }
      return hash;
    })";
  const Script script = compile(text);
  const std::string expected = run({script});
  for (std::uint32_t threshold = 1; threshold < 100; ++threshold) {
    Engine engine({.jit_threshold = threshold, .translation_threshold = 0});
    ASSERT_EQ(describe(engine.call(link_all(engine, {script}), "main")), expected) << threshold;
  }
}

}  // namespace
}  // namespace ccs::test
