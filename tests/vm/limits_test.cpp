// The stack, the loop limit and the memory limit, each at its edge.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/harness/assembler.h"
#include "tests/harness/running.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;

constexpr std::size_t kMegabyte = 1 << 20;

TEST(Stack, HoldsAFrameThatJustFits) {
  const auto run_with_frame = [](int size) {
    return run({assemble(fmt::format("main$0: ADD SP, {0}; SUB SP, {0}; RET", size))},
               {.stack_size = 4096});
  };
  EXPECT_EQ(run_with_frame(4092), "0");
  EXPECT_THAT(run_with_frame(4093), HasSubstr("[stack-overflow]"));
}

// The error lists the frames and counts those left out, and run() compares it between engines.
TEST(Stack, OverflowsAtTheSameCallOnBothEngines) {
  for (const std::string functions : {
           "int f(int n) { return f(n + 1) + n; }",
           "int leaf(int n) { int a[9]; return a[n % 9]; }\nint f(int n) { return f(leaf(n)); }",
           "int g(int n) { char c; return f(n); }\nint f(int n) { short s[3]; return g(n); }",
       }) {
    for (int padding = 1; padding < 40; padding += 3) {
      const std::string main =
          fmt::format("\nint main() {{ char pad[{}]; return f(0); }}", padding);
      EXPECT_THAT(run({compile(functions + main)}, {.stack_size = 4096}),
                  HasSubstr("[stack-overflow]"));
    }
  }
}

TEST(Stack, OverflowsAtTheSameCallWhileArgumentsWait) {
  EXPECT_THAT(run({compile(R"(
    int f(int n) { Display("%d%d%d%d%d%d%d%d%d%d%d%d", f(n), 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, n); }
    int main() { return f(0); })")},
                  {.stack_size = 1 << 16}),
              HasSubstr("[stack-overflow]"));
}

TEST(Stack, IsNotTheHostsOwn) {
  EXPECT_EQ(run({compile("int f(int n) { return n ? f(n - 1) + 1 : 0; }"
                         "int main() { return f(200000); }")}),
            "200000");
}

// The limit is 10. `near` and `far` loop n times, and far lies in another module.
bool exceeds_loop_limit(const std::string& main) {
  const std::string outcome =
      run(compile_all({{"far.asc",
                        "void far(int n) { while (n > 0) n--; }"
                        "void noloopcheck far_unchecked(int n) { while (n > 0) n--; }"},
                       {"test.asc",
                        "import void far(int n); import void far_unchecked(int n);"
                        "void near(int n) { while (n > 0) n--; }"
                        "void noloopcheck unchecked(int n) { near(n); }" +
                            main}}),
          {.loop_limit = 10});
  return outcome.find("[loop-limit]") != std::string::npos;
}

TEST(LoopLimit, AllowsExactlyItsNumber) {
  EXPECT_FALSE(exceeds_loop_limit("void main() { near(10); }"));
  EXPECT_TRUE(exceeds_loop_limit("void main() { near(11); }"));
}

TEST(LoopLimit, IsSharedWithinAModule) {
  EXPECT_FALSE(exceeds_loop_limit("void main() { near(5); near(5); }"));
  EXPECT_TRUE(exceeds_loop_limit("void main() { near(5); near(6); }"));
}

TEST(LoopLimit, StartsAnewInAnotherModule) {
  EXPECT_FALSE(exceeds_loop_limit("void main() { near(5); far(10); far(10); near(5); }"));
  EXPECT_TRUE(exceeds_loop_limit("void main() { near(5); far(1); near(6); }"));
  EXPECT_TRUE(exceeds_loop_limit("void main() { far(11); }"));
}

TEST(LoopLimit, IsLiftedForNearCalleesOnly) {
  EXPECT_FALSE(exceeds_loop_limit("void main() { unchecked(99); far_unchecked(99); near(10); }"));
  EXPECT_FALSE(exceeds_loop_limit("void noloopcheck main() { far(10); near(99); }"));
  EXPECT_TRUE(exceeds_loop_limit("void noloopcheck main() { far(11); }"));
  EXPECT_TRUE(exceeds_loop_limit("void main() { unchecked(1); near(11); }"));
}

std::string run_in_a_megabyte(const std::string& body) {
  return run({compile("managed struct Node { Node* next; int data[50]; };"
                      "int main() {" +
                      body + "}")},
             {.memory_limit = kMegabyte});
}

TEST(MemoryLimit, StopsAScriptThatKeepsTooMuch) {
  EXPECT_THAT(run_in_a_megabyte("int a[] = new int[300000];"), HasSubstr("[out-of-memory]"));
  EXPECT_THAT(
      run_in_a_megabyte("Node* all; while (true) { Node* n = new Node; n.next = all; all = n; }"),
      HasSubstr("[out-of-memory]"));
}

TEST(MemoryLimit, CountsWhatTheLibraryHolds) {
  for (const std::string body : {
           R"(Set* set = Set.Create(); for (int i = 0;; i++) set.Add(String.Format("%900d", i));)",
           R"(String s = "ab"; while (true) s = s.Replace("a", s);)",
           R"(Display("%2000000000d", 1);)",
           // The result would fit, but not beside the text from which it is copied.
           R"(String.Format("%500000d", 1);)",
           R"(int a[] = new int[100000]; Utils.SortInts(a, eSortAscending);)",
       }) {
    Engine engine({.memory_limit = kMegabyte});
    const ModuleId module = link_all(engine, {compile("void main() {" + body + "}")});
    EXPECT_THAT(describe(engine.call(module, "main")), HasSubstr("[out-of-memory]")) << body;
    EXPECT_EQ(engine.count_live_objects(), 0U);
  }
}

TEST(MemoryLimit, GetsBackTheLibrarysWorkingMemory) {
  EXPECT_EQ(run_in_a_megabyte(R"(String.Format("%300000d", 1); char a[] = new char[700000];
                                 return a.Length;)"),
            "700000");
}

TEST(MemoryLimit, CountsTranslatedCode) {
  std::string source = "int n; int fill() { char a[] = new char[600000]; return 1; } void big() {";
  for (int i = 0; i < 5000; ++i) source += "Random(n);";
  Engine engine({.memory_limit = kMegabyte});
  const ModuleId module = link_all(engine, {compile(source + "}")});
  EXPECT_EQ(describe(engine.call(module, "fill")), "1");
  EXPECT_EQ(describe(engine.call(module, "big")), "0");
  EXPECT_THAT(describe(engine.call(module, "fill")), HasSubstr("[out-of-memory]"));
}

TEST(MemoryLimit, IsNotReachedByGarbage) {
  for (const std::string garbage : {
           "Node* n = new Node; n.next = n;",
           "int a[] = new int[i * 5];",
           R"(Set* set = Set.Create(); set.Add(String.Format("%500d", i));)",
       }) {
    EXPECT_EQ(run_in_a_megabyte("for (int i = 0; i < 5000; i++) {" + garbage + "} return 1;"), "1");
  }
}

}  // namespace
}  // namespace ccs::test
