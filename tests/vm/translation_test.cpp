// One property of the interpreter's code for each of its main optimisations, and code that is made
// to be hard to translate.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "ccscript/object_file.h"
#include "tests/harness/assembler.h"
#include "tests/harness/running.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// The instructions of the function f, which comes last.
std::string listing_of_f(std::vector<Script> scripts) {
  const std::string all = '\n' + translations(std::move(scripts));
  std::string listing = all.substr(all.find('\n', all.rfind("\nf: ") + 1));
  EXPECT_THAT(listing, HasSubstr("Return"));
  return listing;
}

class Translation : public testing::TestWithParam<Dialect> {
 protected:
  static std::string listing(const std::string& text) {
    return listing_of_f({compile(text, GetParam())});
  }
};

INSTANTIATE_TEST_SUITE_P(Dialects, Translation, testing::Values(Dialect::Ags3, Dialect::Ags4));

TEST_P(Translation, FoldsWhatLocalsMakeConstant) {
  EXPECT_THAT(listing("int f() { int a = 6; if (a > 1) a *= 7; return a; }"),
              HasSubstr("0  Return(42)"));
}

TEST_P(Translation, InlinesAnAccessorOfAnotherModule) {
  const std::vector<SourceFile> files = {
      {"a.ash", "managed struct Box { int x; import attribute int X; };"},
      {"a.asc", "int get_X(this Box*) { return this.x; } void set_X(this Box*, int x) {}"},
      {"b.asc", "int f(Box* box) { return box.X; }"}};
  EXPECT_THAT(listing_of_f(compile_all(files, standard_compiler(GetParam()))),
              Not(HasSubstr("Call")));
}

TEST_P(Translation, TestsALoopAtItsBottom) {
  EXPECT_THAT(listing("int f(int n) { int a = 1; for (int i = 0; i < n; i++) a *= 3; return a; }"),
              AllOf(ContainsRegex("Jump(If|Unless)<"), Not(HasSubstr("Jump<"))));
}

TEST_P(Translation, MovesWhatDoesNotChangeOutOfALoop) {
  const std::string code = listing(
      "int f(int n, int k) { int a = 0; for (int i = 0; i < n; i++) a += k << 3; return a; }");
  EXPECT_LT(code.rfind("Shl"), code.find("Jump"));
}

TEST_P(Translation, MakesAJumpTableOfCloseLabelsOnly) {
  const auto with_last_label = [](int label) {
    return listing(fmt::format(
        "int f(int n) {{ switch (n) {{ case 1: return 5; case 2: return 3; case 4: return 9;"
        "case {}: return 7; }} return 0; }}",
        label));
  };
  EXPECT_THAT(with_last_label(6), HasSubstr("Switch"));
  EXPECT_THAT(with_last_label(60000), Not(HasSubstr("Switch")));
}

TEST_P(Translation, MakesAJumpTableOfElseIfsOnAGlobal) {
  EXPECT_THAT(listing("int g; int f() { if (g == 1) return 5; else if (g == 2) return 3;"
                      "else if (g == 3) return 9; else if (g == 5) return 7; return 0; }"),
              HasSubstr("Switch"));
}

TEST_P(Translation, DividesByAConstantWithoutADivision) {
  EXPECT_THAT(listing("int f(int n) { return (n / 7) + (n % 10); }"),
              Not(ContainsRegex("(Div|Mod)\\(")));
}

TEST_P(Translation, KeepsALocalStructInSlots) {
  EXPECT_THAT(listing("struct V { int x, y; }; int dot(this V*) { return this.x * this.y; }"
                      "int f(int n) { V v; v.x = n; v.y = n + 1; return v.dot(); }"),
              Not(ContainsRegex("Load|Store|Frame")));
}

TEST_P(Translation, TurnsASmallIfIntoASelect) {
  EXPECT_THAT(listing("int f(int a, int b) { if (a < b) a = b; return a; }"),
              Not(HasSubstr("Jump")));
}

TEST_P(Translation, NeedsNoCallForTheCommonestLibraryFunctions) {
  EXPECT_THAT(listing("int f(String s) {"
                      "return FloatToInt(Maths.Sqrt(IntToFloat(s.Length + s.Chars[1]))); }"),
              Not(HasSubstr("Call")));
}

TEST_P(Translation, DoesNotCountReferencesFromLocals) {
  EXPECT_THAT(listing("int f(Point* p) { Point* q = p; return q.x; }"), Not(HasSubstr("Handle")));
}

TEST_P(Translation, ComparesFloatsInOneInstruction) {
  for (const char* test : {"a < b", "a == b", "a != 0.0", "a == 1.5", "p.x == b", "Less(a, b)",
                           "Less(a, b) == true"}) {
    const std::string code = listing(fmt::format(
        "managed struct P {{ float x; }}; bool Less(float a, float b) {{ return a < b; }}"
        "int g; void f(float a, float b, P* p) {{ if ({}) g = 1; }}",
        test));
    EXPECT_THAT(code, AllOf(HasSubstr(" 0  Jump"), Not(ContainsRegex("FAdd|Ne|Both")))) << test;
  }
  for (const char* value : {"a < b", "a >= b", "a == b", "a != b"}) {
    EXPECT_THAT(listing(fmt::format("int f(float a, float b) {{ return {}; }}", value)),
                HasSubstr(" 1  Return"))
        << value;
  }
}

TEST_P(Translation, StartsFromBytecodeThatAddsNothingToAnOrderingInACondition) {
  const auto bytecode = [](const std::string& body) {
    return disassemble(compile("int f(float a, float b) {" + body + "}", GetParam()));
  };
  const auto adjusts = ContainsRegex(" (AND|FADD) ");
  EXPECT_THAT(bytecode("if (a < b || (a >= b && !(a > b))) return 1; while (a <= b) a += b;"
                       "return a == 1.5;"),
              Not(adjusts));
  EXPECT_THAT(bytecode("return a < b;"), adjusts);
}

constexpr const char* kVectors = R"(
  managed struct Vec { int x, y; };
  Vec* kept;
  Vec* Make(int x, int y) { Vec* v = new Vec; v.x = x; v.y = y; return v; }
  Vec* Plus(Vec* a, Vec* b) { return Make(a.x + b.x, a.y + b.y); }
  Vec* Clamp(Vec* a) { if (a.x > 9) return Make(9, a.y); return Make(a.x, 0); })";

TEST_P(Translation, MakesNoObjectThatIsOnlyReadBack) {
  const std::string f = R"(int f(int n) {
    Vec* sum = Make(0, 0);
    for (int i = 0; i < n; i++) sum = Plus(sum, Clamp(Make(i, 1)));
    return sum.x * 100 + sum.y; })";
  EXPECT_THAT(listing(kVectors + f), Not(HasSubstr("new object")));
  EXPECT_EQ(run({compile(kVectors + f + "int main() { return f(12); }", GetParam())}), "6302");
}

TEST_P(Translation, KeepsAnObjectWhoseIdentityShows) {
  for (const std::string body : {
           "Vec* a = Make(n, 1); kept = a; return 0;",
           "Vec* a = Make(n, 1); Vec* b = a; if (n) b = Make(2, 2); b.x = 7; return a.x;",
           "Vec* a = Make(n, 1); if (n) a.x = 5; return a.x;",
           "Vec* a = Make(n, 1); Vec* b = kept; if (n) b = a; return b == a;",
       }) {
    const std::string f = "int f(int n) {" + body + "}";
    EXPECT_THAT(listing(kVectors + f), HasSubstr("new object")) << body;
    EXPECT_NO_THROW(
        run({compile(kVectors + f + "int main() { return f(0) * 10 + f(1); }", GetParam())}));
  }
}

std::string repeated(std::string_view text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += fmt::format(fmt::runtime(text), i);
  return all;
}

TEST(HardCode, ALoopHasTwoEntries) {
  EXPECT_EQ(run({assemble(R"(globals 4
    main$0: LITTOREG MAR, global+0; MEMREAD AX; JZ second
    first:  ADD BX, 10
    second: ADD BX, 1; REGTOREG BX, AX; LITTOREG CX, 30; LESSTHAN AX, CX; JNZ first
            REGTOREG BX, AX; RET)")}),
            "34");
}

TEST(HardCode, ManyLocalsAreLiveAcrossManyLoops) {
  EXPECT_EQ(run({compile("int g = 1; int main() {" + repeated("int v{} = g;", 500) +
                         repeated("while (v{0} < 2) v{0}++;", 500) + "int sum;" +
                         repeated("sum += v{};", 500) + "return sum; }")}),
            "1000");
}

TEST(HardCode, AFunctionHasEightyParameters) {
  EXPECT_EQ(run({compile("int f(" + repeated("int p{}, ", 79) +
                             "int last) { return p1 + p78 + last; } int main() { return f(" +
                             repeated("{}, ", 79) + "100); }",
                         Dialect::Ags3)}),
            "179");
}

TEST(HardCode, ALongChainOfSumsIsAddedToAnAddress) {
  EXPECT_EQ(run({assemble("globals 4; main$0: LITTOREG MAR, global+0; MEMREAD AX;" +
                          repeated("ADD AX, 1;", 100'000) + "ADDREG AX, SP; SUBREG AX, SP; RET")}),
            "100000");
}

}  // namespace
}  // namespace ccs::test
