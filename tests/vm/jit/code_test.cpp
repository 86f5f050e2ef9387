// One property of the machine code for each of the JIT's main optimisations.
#include <gmock/gmock.h>

#include "tests/harness/running.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::size_t count_of(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

class MachineCode : public testing::TestWithParam<Dialect> {
 protected:
  void SetUp() override {
    if (!check_jit()) GTEST_SKIP() << "there is no JIT";
  }

  // Of the function f, which comes last, without what is out of line.
  static std::string code(const std::string& text) {
    Engine engine;
    const std::string all =
        '\n' + *engine.list_native_code(link_all(engine, {compile(text, GetParam())}));
    const std::size_t start = all.rfind("\nf: ");
    return all.substr(start, all.find("; out of line", start) - start);
  }

  // Of its one loop, up to the jump that closes it.
  static std::string loop(const std::string& text) {
    const std::string all = code(text);
    const std::size_t start = all.find("align");
    return all.substr(start, all.find("cmp byte ptr [r14", start) - start);
  }
};

INSTANTIATE_TEST_SUITE_P(Dialects, MachineCode, testing::Values(Dialect::Ags3, Dialect::Ags4));

TEST_P(MachineCode, KeepsLocalsInRegisters) {
  EXPECT_THAT(loop("float f(float x, int n) { float sum = 0.0;"
                   "  for (int i = 0; i < n; i++) sum = sum * x + x; return sum; }"),
              AllOf(HasSubstr("vmulss"), Not(HasSubstr("ptr")), Not(HasSubstr("vmovd"))));
}

TEST_P(MachineCode, DropsChecksThatTheLoopMakesNeedless) {
  const std::string start = "int a[10]; void f() { for (int i = 0; i < ";
  EXPECT_THAT(loop(start + "10; i++) a[i] = i; }"), Not(HasSubstr("jae")));
  EXPECT_THAT(loop(start + "11; i++) a[i] = i; }"), HasSubstr("jae"));
}

TEST_P(MachineCode, ChecksAnIndexAndReadsAFieldOnce) {
  const std::string text = code(
      "struct P { int x, y; }; P p[9];"
      "int f(int i) { p[i].y = p[i].x; if (p[i].y > 0) return p[i].x; return p[i].y + 1; }");
  EXPECT_EQ(count_of(text, "jae"), 1U) << text;
  EXPECT_EQ(count_of(text, "[r15"), 2U) << text;
}

TEST_P(MachineCode, FindsTheBoundsOfAnArrayBeforeTheLoop) {
  const std::string text =
      loop("int a[]; int n; void f() { for (int i = 0; i < n; i++) a[i] = i; }");
  EXPECT_EQ(count_of(text, "ptr"), 1U) << text;
  EXPECT_EQ(count_of(text, "jae"), 1U) << text;
}

TEST_P(MachineCode, CarriesAGlobalFromOneRoundToTheNext) {
  const std::string text =
      loop("int seed; void f(int n) { for (int i = 0; i < n; i++) seed = seed * 77 + i; }");
  EXPECT_EQ(count_of(text, "ptr"), 1U) << text;
}

TEST_P(MachineCode, AllocatesAndCountsWithoutACall) {
  EXPECT_THAT(code("managed struct V { int x; }; V *kept; void f() { kept = new V; }"),
              Not(HasSubstr("call")));
}

TEST_P(MachineCode, NamesTheLinesOfTheSource) {
  EXPECT_THAT(code("int f(int a) {\n\n  return a * 77;\n}"),
              testing::ContainsRegex("; test.asc:3\n +imul"));
}

}  // namespace
}  // namespace ccs::test
