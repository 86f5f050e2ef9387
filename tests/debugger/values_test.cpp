// Variables and expressions.
#include <array>

#include "tests/debugger/debugging_test.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kThings = R"(enum Mood { eCalm = 1, eAngry };
managed struct Box { short size; Mood mood; Box* next; import attribute int Twice;
  import int get_Twice(); import void set_Twice(int value); import static int Most(); };
managed struct Crate extends Box { char slats; };
int Box::get_Twice() { return this.size * 2; }
void Box::set_Twice(int value) { this.size = value / 2; }
static int Box::Most() { return 9; }
struct Spot { float x; int cells[2, 2]; };
Spot spots[2];
Box* kept;
readonly int kLimit = 5;
Mood Worse(Mood mood, const string why) { return mood + 1; }
void main() {
  Box* box = new Crate;
  String name = "Ann";
  int many[] = new int[20000];
  Dictionary* ages = Dictionary.Create();
  Set* seen = Set.Create();
  box.mood = eCalm; ages.Set("a b", "1"); seen.Add("x"); many[12] = 7; kept = new Box;
  Display("%s %d %d %s", name, box.size, kept == box, ages.Get("a b"));
})";
constexpr int kLastLine = 20;

TEST(Variables, HaveTypesAndMembers) {
  DebuggedHost host;
  Editor& editor = host.stop_at(kLastLine, kThings);
  EXPECT_THAT(
      editor.variables(editor.scope("Locals")),
      ElementsAre("Box* box = {size: 0, mood: eCalm, next: null, slats: 0}",
                  "String name = \"Ann\"", "int[] many = [0, 0, 0, 0, 0, 0, 0, 0, ... 19992 more]",
                  "Dictionary* ages = {\"a b\": \"1\"}", "Set* seen = {\"x\"}"));
  EXPECT_THAT(editor.variables(editor.scope("Globals"), {{"start", 2}}),
              ElementsAre("int kLimit = 5"));
  EXPECT_THAT(editor.variables(editor.reference_of("spots[1]")),
              ElementsAre("float x = 0.0", "int[2,2] cells = [[0, 0], [0, 0]]"));
  EXPECT_THAT(editor.variables(editor.reference_of("ages")), ElementsAre("String \"a b\" = \"1\""));

  const int many = editor.reference_of("many");
  EXPECT_THAT(editor.variables(many, {{"filter", "indexed"}, {"start", 12}, {"count", 2}}),
              ElementsAre("int [12] = 7", "int [13] = 0"));
  EXPECT_THAT(editor.variables(many, {{"filter", "named"}}), ElementsAre());
  EXPECT_THAT(editor.variables(many, {{"start", 20000}}), ElementsAre());
  EXPECT_EQ(editor.variables(many).back(), "? ... = the rest is left out");

  // A script's getter runs only when it is asked for.
  const Json twice =
      editor.ask("variables", {{"variablesReference", editor.reference_of("box")}})["variables"]
          .back();
  EXPECT_EQ(twice["presentationHint"]["lazy"], true);
  EXPECT_EQ(twice["evaluateName"], "box.Twice");
  EXPECT_THAT(editor.variables(twice["variablesReference"]), ElementsAre("int Twice = 0"));

  editor.go("next");
  EXPECT_THAT(editor.variables(many), ElementsAre(HasSubstr("refused: there is no variable")));
}

TEST(Expressions, AreThoseOfScripts) {
  DebuggedHost host;
  Editor& editor = host.stop_at(kLastLine, kThings);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"1 + 2 * 3 - (7 >> 1) % 2", "6"},
      {"-2147483648 / -1", "-2147483648"},
      {"(~0x0F & 0xFF) ^ 'a' | 2", "147"},
      {"1.5 * 2 > 2.0 ? -0.5 : 1.0", "-0.5"},
      {"box.mood == eCalm && !(kLimit <= 4)", "true"},
      {"box.next != null && box.next.size > 0", "false"},
      {"name == \"Ann\" || 1 / 0", "true"},
      {"name != null", "true"},
      {"many[12] + many.Length + spots[1].cells[1, 1] + box.slats", "20007"},
      {"name.Chars[1] + name.Length", "113"},
      {"name.StartsWith(\"an\")", "true"},
      {"FloatToInt(Maths.Pi) + Box.Most()", "12"},
      {"String.Format(\"%s %.1f\", name.UpperCase(), 0.5)", "\"ANN 0.5\""},
      {"ages.GetKeysAsArray()[0].Length", "3"},
      {"Worse(box.mood, \"rain\")", "eAngry"},
      {"box.Twice = 9", "8"},
      {"many[0] += box.size++", "4"},
      {"box.size;", "5"},
  };
  for (const auto& [expression, value] : cases) EXPECT_EQ(editor.evaluate(expression), value);
  EXPECT_EQ(editor.ask("evaluate", {{"expression", "kLimit"}})["result"], "5");
  EXPECT_EQ(editor.ask("evaluate", {{"expression", "name.Split(\"n\")"}}),
            "refused: there is no variable 'name' here");
  EXPECT_EQ(editor.evaluate("box.Twice", "hover"), "10");
  EXPECT_EQ(editor.evaluate("Box.Most()", "hover"), "refused: a function is not called here");
  EXPECT_THAT(editor.evaluate("box.size++", "watch"), HasSubstr("is not changed here"));
}

TEST(Expressions, ThatFailHarmNothing) {
  DebuggedHost host;
  Editor& editor = host.stop_at(kLastLine, kThings);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "not one expression"},
      {"int x = 1", "not one expression"},
      {"1; 2", "not one expression"},
      {"(1 +", "expected"},
      {std::string(2001, '1'), "at most 2000 bytes"},
      {std::string(900, '!') + '1', "nests more than"},
      {"box.Unheard", "no field or attribute 'Unheard', or no script uses it"},
      {"box.sise", "no field or attribute 'sise'; did you mean 'size'?"},
      {"box.next.size", "null"},
      {"box.next.get_Twice()", "null"},
      {"many[-1]", "index -1 is outside"},
      {"name[0]", "has no elements"},
      {"name.Chars", "needs an index"},
      {"name + 1", "'+' does not take String and int"},
      {"1.0 % 2.0", "does not take a float"},
      {"spots ? 1 : 2", "neither true nor false"},
      {"name.Substring(9, 1)", "refused: "},
      {"name.Append(1)", "a string is needed"},
      {"Worse(1)", "takes 2 arguments, but has 1"},
      {"Box.get_Twice()", "needs an object"},
      {"Wait(1)", "may wait"},
      {"new Box", "neither 'new' nor 'as'"},
      {"kLimit = 1", "cannot be set"},
      {"name.Length = 1", "'Length' is read-only"},
      {"box.size = 32768", "does not fit in a short"},
      {"box.size = 0.5", "an int is needed"},
      {"box = many", "Box* is needed, but this is of type int[]"},
      {"box = 1", "a pointer is needed"},
      {"name = box", "a string is needed"},
      {"spots[0] = spots[1]", "a whole Spot cannot be set"},
  };
  for (const auto& [expression, reason] : cases)
    EXPECT_THAT(editor.evaluate(expression), HasSubstr(reason)) << expression;
  EXPECT_EQ(host.finish(), "Ann 0 0 1\n");
}

TEST(Variables, CanBeSetAndPointersStayCounted) {
  DebuggedHost host;
  Editor& editor = host.stop_at(kLastLine, kThings);
  const int locals = editor.scope("Locals");
  const int old = editor.reference_of("kept");
  EXPECT_EQ(editor.set(locals, "name", "name.Append(\"a\")"), "\"Anna\"");
  EXPECT_EQ(editor.set(editor.reference_of("box"), "Twice", "-kLimit * 2"), "-10");
  EXPECT_EQ(editor.set(editor.reference_of("many"), "[19999]", "eAngry"), "2");
  EXPECT_EQ(editor.set(editor.reference_of("ages"), "\"a b\"", "name"), "\"Anna\"");
  EXPECT_THAT(editor.set(editor.reference_of("seen"), "[0]", "name"), HasSubstr("refused: "));
  EXPECT_EQ(editor.set(locals, "nobody", "1"), "refused: there is no 'nobody' here");
  EXPECT_EQ(editor.ask("setExpression", {{"expression", "spots[0].x"}, {"value", "2"}})["value"],
            "2.0");
  editor.set(editor.scope("Globals"), "kept", "box");
  editor.evaluate("\"collect\"");
  EXPECT_EQ(editor.variables(old).front(), "short size = 0");
  EXPECT_EQ(host.finish(), "Anna -5 1 Anna\n");
  EXPECT_THAT(host.engine().heap_usage(),
              ElementsAre(testing::AllOf(testing::Field(&HeapUsage::type, "Crate"),
                                         testing::Field(&HeapUsage::objects, 1U))));
}

TEST(Variables, OfOuterFramesCanBeSet) {
  DebuggedHost host;
  Editor& editor = host.stop_at(2, R"(void Inner(int n) {
  Display("%d", n);
}
void main() { int n = 1; Inner(n); Display("%d", n); })");
  editor.evaluate("n = 2");
  editor.stack(1, 1);
  editor.evaluate("n += 10");
  EXPECT_EQ(host.finish(), "2\n11\n");
}

struct Lamp {
  int watts = 40;
};

TEST(Variables, OfTheHostShowTheirAttributes) {
  for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
    std::array<Lamp, 2> lamps;
    DebuggedHost host({}, dialect);
    host.engine()
        .bind_type<Lamp>("Lamp")
        .attribute(
            "Watts", [](const Lamp& lamp) { return lamp.watts; },
            [](Lamp& lamp, int watts) { lamp.watts = watts; })
        .attribute("IsLit", [](const Lamp& lamp) { return lamp.watts > 0; })
        .attribute("Fuse", [](const Lamp&) -> int { throw std::runtime_error("blown"); });
    host.engine().bind_name("hall", host.engine().bind_array<Lamp>("lamp", lamps).back());
    Editor& editor = host.stop_at(3, "void main() {\n  Lamp* mine = hall;\n  mine = null;\n}");
    EXPECT_THAT(editor.variables(editor.reference_of("mine")),
                ElementsAre(HasSubstr("blown"), "bool IsLit = true", "int Watts = 40"));
    EXPECT_THAT(editor.variables(editor.scope("Engine")), ElementsAre(HasSubstr(" lamp = [")));
    EXPECT_EQ(editor.evaluate("mine == hall && hall == lamp[1] && mine != lamp[0]"), "true");
    EXPECT_EQ(editor.evaluate("hall.Watts -= 15"), "25");
    // Each dialect groups these in its own way.
    EXPECT_EQ(editor.evaluate("12 / 2 * 3"), dialect == Dialect::Ags3 ? "2" : "18");
    host.finish();
    EXPECT_EQ(lamps[1].watts, 25);
  }
}

TEST(Expressions, ThatLinkScriptsLeaveTheStopUsable) {
  DebuggedHost host;
  host.engine().bind("Load", [&] { host.link("int late = 3;"); });
  Editor& editor = host.stop_at(2, "void main() { int n = 4;\n  n++;\n}");
  EXPECT_THAT(editor.evaluate("Load()"), HasSubstr("has linked or removed scripts"));
  editor.stack();
  EXPECT_EQ(editor.evaluate("late + n"), "7");
}

}  // namespace
}  // namespace ccs::test
