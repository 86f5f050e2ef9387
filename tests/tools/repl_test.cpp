// The console, driven through a pipe, and directly for what needs a terminal or a host.
#include "tools/ccs/repl/repl.h"

#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using testing::FieldsAre;
using testing::HasSubstr;

class Repl : public CommandTest {
 protected:
  Ended type(std::string_view lines, const std::string& options = "") const {
    write("typed", lines);
    return shell("ccs repl " + options + " < typed");
  }
};

TEST_F(Repl, DeclarationsPersist) {
  for (const char* options : {"", "--ags 3", "--engine reference"}) {
    EXPECT_EQ(type(R"(int count = 6 * 7
String name = "Ada";
#define STEP 2
enum Mood { eCalm, eCross };
managed struct Tally { int n; import void Add(int by); };
void Tally::Add(int by) { this.n += by; }
delegate void Adder(int by)
Tally* tally = new Tally
Adder add = tally.Add
for (int i = 0; i < 3; i++) add(STEP)
count++
Display("%s %d %d", name, count, eCross); tally.n;)",
                   options),
              printed("Ada 43 2\n6\n"))
        << options;
  }
}

TEST_F(Repl, ValuesAreShownByTheirType) {
  EXPECT_EQ(type(R"(1.5 * 2.0
"a\"b\n"
String.Format("%d", 12)
null
bool lit = true; lit
String none; none
int grid[2, 2]; grid[1, 0] = 5; grid
struct Spot { int x; float y; }; Spot spot; spot
managed struct Node { String name; Node* next; }; Node* ring = new Node; ring.next = ring; ring
Dictionary.Create()
delegate int Dice(int most); Dice dice = Random; dice
)"),
            printed(R"(3.0
"a\"b\n"
"12"
null
true
null
[[0, 0], [5, 0]]
Spot {x: 0, y: 0.0}
Node {name: null, next: Node {name: null, next: Node {name: null, next: Node {...}}}}
<Dictionary>
<Dice>
)"));
  EXPECT_THAT(type("new int[5000]").out,
              testing::AllOf(testing::EndsWith("0, ...]\n"), testing::SizeIs(306)));
}

TEST_F(Repl, InputCanSpanLines) {
  EXPECT_EQ(type("\xEF\xBB\xBF"
                 "int Sign(int n)\r\n{\r\n\r\n  return n > 0 ? 1\r\n    : -1;\r\n}\r\n"
                 R"(struct Pair
{ int a; }
Sign(5 +
  -9) *
  2
/* one
two */ 3
#ifdef MISSING
4
#endif
if (Sign(1) < 0)
  Display("less");
// Or else:
else
{
  Display("more");
}
do { Display("once"); }
while (false)
if (true) Display("last"))"),
            printed("-2\n3\nmore\nonce\nlast\n"));
}

TEST_F(Repl, LinesCanEndInAnyWay) {
  EXPECT_THAT(type("1\r2\r\n3\n\r\nmissing"),
              FieldsAre(0, "1\n2\n3\n", HasSubstr("<console>:5:1:")));
}

TEST_F(Repl, OnlyAFunctionReturnsAValue) {
  EXPECT_THAT(type("return 5\nint Five() { return 5; }\nFive()\n{ return; }"),
              FieldsAre(0, "5\n",
                        testing::AllOf(HasSubstr(":1:1: error[invalid-return]: only a function"),
                                       testing::EndsWith("type it without 'return'\n"))));
}

TEST_F(Repl, AnErrorLosesNothing) {
  const Ended ended = type(R"(int n = 5
int zero
n = missing
int n = ;
Display("open
Display("a";
int n = 1 / zero
import void Nowhere(); Nowhere()
int m = 7; n++; m / zero
Display("%d %d", n, m)
void Unfinished() {)");
  EXPECT_THAT(ended, FieldsAre(0, "6 7\n", HasSubstr("<console>:3:5: error[undeclared-name]")));
  for (const char* error :
       {"<console>:4:9: error[syntax-error]", "<console>:5:9: error[unterminated-literal]",
        "<console>:6:12: error[syntax-error]", "<console>:7: error[division-by-zero]",
        "<console>:8: error[unresolved-import]", "<console>:11:19: error[unbalanced-brace]"}) {
    EXPECT_THAT(ended.err, HasSubstr(error));
  }
}

TEST_F(Repl, ANameCanBeDeclaredAgainAndEarlierCodeKeepsTheOld) {
  EXPECT_EQ(type(R"(int n = 1
int Get() { return n; }
float n = IntToFloat(n) + 0.5
n; Get()
String Get(int times) { return "new"; }
Get(1)
#define A 1
#define A 2
A
managed struct S { int a; import int M(); };
int S::M() { return 1; }
S* old = new S
int S::M() { return 2; }
managed struct S { String b; import int M(); };
int S::M() { return 3; }
S* young = new S
old.M(); young.M(); old; young
)"),
            printed("1.5\n1\n\"new\"\n2\n2\n3\nS {a: 0}\nS {b: null}\n"));
}

TEST_F(Repl, LoadsScriptsWithTheirHeaders) {
  write("my bag.ash", "#define SIZE 3\nimport int Count(int more = 1);\nimport int items;");
  write("my bag.asc",
        "int items;\nexport items;\nint Count(int more) { return items + more; }\n"
        "void game_start() { items = SIZE; }");
  write("user.asc", "import int Count(int more = 1);\nint Twice() { return 2 * Count(); }");
  write("bad.asc", "\nint Count() { return missing; }");
  EXPECT_EQ(type("items = 9\n:load my bag.asc\nCount()\n:load \"user.asc\"\nTwice()\n:quit\n1",
                 "--load 'my bag.asc'"),
            printed("4\n8\n"));
  EXPECT_THAT(type(":load bad.asc\nCount()", "--load 'my bag.asc'"),
              FieldsAre(0, "4\n", HasSubstr("bad.asc:2:22: error[undeclared-name]")));
  EXPECT_THAT(type(":load absent.asc"), fails(0, "absent.asc"));
  EXPECT_THAT(type(":load bag.o"), fails(0, "neither a script nor a header"));
}

TEST_F(Repl, FiresEventsAndLetsFramesPass) {
  EXPECT_EQ(type(R"(void OnDoor(Door* e) { Display("%s in %d", e.Who, e.Room); }
int handle = Door.Listen(OnDoor)
:fire Door 3 "Old \"Tom\""
:fire Door Who=Ann
Display("before"); Wait(1000); Display("after")
:fire
)",
                 "--event 'Door(int Room, String Who)'"),
            printed("Old \"Tom\" in 3\nAnn in 0\nbefore\nafter\nDoor Room=0 Who=\"\"\nSignal "
                    "Text=\"\" Number=0 Value=0.0\n"));
}

TEST_F(Repl, AWrongCommandSaysWhatIsWrong) {
  EXPECT_THAT(type(":help").out, HasSubstr(":load FILE"));
  EXPECT_THAT(type(":lod a"),
              fails(0, "error[bad-command]: there is no command ':lod'; did you mean ':load'?"));
  EXPECT_THAT(type(":load"), fails(0, "needs the name of a file"));
  EXPECT_THAT(type(":fire Nothing"), fails(0, "'Nothing'"));
  EXPECT_THAT(type(":fire Signal Count=1"), fails(0, "'Signal' has no field 'Count'"));
  EXPECT_THAT(type(":fire Signal Number=1.5"), fails(0, "'1.5' does not suit 'Signal.Number'"));
  EXPECT_THAT(type(":fire Signal a 1 2 3"), fails(0, "no field left for '3'"));
  EXPECT_THAT(type(":fire Signal \"open"), fails(0, "a quote is not closed"));
}

class ReplAtATerminal : public testing::Test {
 protected:
  ReplAtATerminal() {
    engine_.bind("PressCtrlC", [this] { engine_.interrupt(); });
    host_
        .add_system("keyboard", 0,
                    [this] {
                      if (host_.frame_index() == 500) engine_.interrupt();
                    })
        .check();
    host_.start();
    Compiler compiler;
    compiler.add_api_header({"host", engine_.script_header()});
    const auto inspect = [](const Object& object) {
      return object.type_name() == "Set" ? std::optional<std::string>("a set") : std::nullopt;
    };
    repl_.emplace(engine_, &host_, compiler,
                  tools::ReplOptions{
                      .print = [this](std::string_view text) { output_ += text; },
                      .report = [this](const Diagnostic& error) { output_ += error.id + '\n'; },
                      .inspect = inspect,
                      .is_interactive = true});
  }

  std::string type(std::string_view line) {
    repl_->take_line(line);
    repl_->forget_interrupt();
    return std::exchange(output_, {});
  }

  Engine engine_;
  ScriptHost host_{engine_};
  std::optional<tools::Repl> repl_;
  std::string output_;
};

TEST_F(ReplAtATerminal, CtrlCStopsOnlyTheRunningLine) {
  EXPECT_EQ(type("int n = 1; while (true) PressCtrlC();"), "interrupted\n");
  EXPECT_EQ(type("Wait(1000000); n = 2"), "interrupted\n");
  EXPECT_TRUE(engine_.tasks().empty());
  engine_.interrupt();
  repl_->forget_interrupt();
  EXPECT_EQ(type("n"), "1\n");

  EXPECT_EQ(type("void f() {"), "");
  EXPECT_TRUE(repl_->awaits_more());
  repl_->drop_input();
  EXPECT_EQ(type("n"), "1\n");
}

TEST_F(ReplAtATerminal, OnlyAnIfOfSeveralLinesWaitsForItsElse) {
  EXPECT_EQ(type("if (true) AbortGame(\"now\")"), "aborted\n");
  EXPECT_EQ(type("if (true)"), "");
  EXPECT_EQ(type("  AbortGame(\"later\");"), "");
  EXPECT_EQ(type(""), "aborted\n");
}

TEST_F(ReplAtATerminal, AnInspectorShowsTheHostsObjects) {
  EXPECT_EQ(type("Set* sets[2]; sets[0] = Set.Create(); sets; Dictionary.Create()"),
            "[a set, null]\n<Dictionary>\n");
}

}  // namespace
}  // namespace ccs::test
