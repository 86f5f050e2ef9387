#include "compiler/analysis/completion.h"

#include "compiler/analysis/calls.h"
#include "tests/compiler/analysis/marked_game.h"

namespace ccs::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

const std::string kShapes = R"(
enum Side { eLeft, eRight };
managed struct Shape {
  int size;
  protected int secret;
  Side side;
  import attribute int Area;
  import Shape* Turn(int angle, Side towards = eLeft);
  import static Shape* Make();
};
managed struct Box extends Shape { int depth; };
import void Fill(this Box*);
Shape* shapes[3];
)";

Words labels(const MarkedGame& game, std::span<const analysis::Handler> handlers = {}) {
  Words all;
  for (const auto& item : analysis::complete(game.file(), game.offset(), handlers).items)
    all.push_back(item.label);
  return all;
}

MarkedGame in_function(const std::string& body) {
  return MarkedGame(kShapes + "void f(Box* box) {\n  " + body + "\n  shapes[0].size = 1;\n}\n");
}

Words first_two(const MarkedGame& game) {
  Words all = labels(game);
  all.resize(2);
  return all;
}

TEST(Completion, OffersMembersInStatementsThatAreNotFinished) {
  for (const char* body :
       {"shapes[1].$0", "shapes[1].$0;", "if (shapes[box.size].$0", "if (shapes[1].$0) { return; }",
        "int n = 2 * (1 + Shape.Make().$0", "Display(\"%d\", box.Turn(1).$0",
        "shapes[1].$0\n  int next = 1;", "for (Shape* s = null; s.$0", "shapes[1] . /* a */ $0",
        "while (true) { Shape* s; do s.$0"}) {
    EXPECT_THAT(labels(in_function(body)),
                ElementsAre("Area", "Make", "Turn", "TypeName", "side", "size"))
        << body;
  }
}

TEST(Completion, OffersExtendersAndInheritedMembersByTheWayTheyAreReached) {
  EXPECT_THAT(labels(in_function("box.$0")), testing::IsSupersetOf({"Fill", "depth", "size"}));
  EXPECT_THAT(labels(in_function("Shape.$0")), ElementsAre("Make"));
  EXPECT_THAT(labels(MarkedGame(kShapes + "Shape* Shape::Turn(int a, Side b) { this.se$0")),
              Contains("secret"));
  EXPECT_THAT(labels(in_function("int list[] = new int[2]; list.$0")), ElementsAre("Length"));
  EXPECT_THAT(labels(in_function("unknown.$0")), IsEmpty());
}

TEST(Completion, PutsTheValuesOfTheWantedEnumFirst) {
  for (const char* body : {"box.Turn(Random(3), $0", "box.side = $0", "if (shapes[1].side != $0",
                           "switch (box.side) { case eLeft: { break; } case $0", "Side s = $0",
                           "box.Turn(towards: $0"}) {
    EXPECT_THAT(first_two(in_function(body)), ElementsAre("eLeft", "eRight")) << body;
  }
  EXPECT_THAT(first_two(MarkedGame(kShapes + "Side f() { return $0")),
              ElementsAre("eLeft", "eRight"));
  EXPECT_EQ(labels(in_function("box.Turn($0")).front(), "box");
}

TEST(Completion, KnowsAnEnumThatTheApiHeaderSpellsAsInt) {
  const MarkedGame game({{"api.sh", "#define Mode int\nimport void Set(Mode mode);\n#undef Mode\n"},
                         {"a.asc", "enum Mode { eWalk, eTalk }; void f() { Set($0"}});
  EXPECT_THAT(first_two(game), ElementsAre("eTalk", "eWalk"));
}

TEST(Completion, OffersOnlyWhatIsInScope) {
  const std::string text =
      "int zAbove; void f(int zArg) { { int zGone; } for (int zLoop = 0;;) { z$0 } int zLater; }\n"
      "int zBelow; void zNext() {}\n#define zMacro 1\n";
  EXPECT_THAT(labels(MarkedGame(text)),
              testing::IsSupersetOf({"zArg", "zLoop", "zAbove", "zNext"}));
  for (const char* hidden : {"zGone", "zLater", "zBelow", "zMacro"})
    EXPECT_THAT(labels(MarkedGame(text)), Not(Contains(hidden)));
  EXPECT_THAT(labels(MarkedGame(text, Dialect::Ags3)), Not(Contains("zNext")));
}

TEST(Completion, RespectsTheMarksOfTheAgsEditor) {
  const std::string header = R"(struct A {
  int hidden;                   // $AUTOCOMPLETEIGNORE$
  import static void Create();  // $AUTOCOMPLETESTATICONLY$
  import static void Both();
  int own;                      // $AUTOCOMPLETENOINHERIT$
};
struct B extends A {};
#define QUIET 1  // $AUTOCOMPLETEIGNORE$
#define QUITE 1
A a; B b;
void f() { )";
  EXPECT_THAT(labels(MarkedGame(header + "a.$0")), ElementsAre("Both", "own"));
  EXPECT_THAT(labels(MarkedGame(header + "b.$0")), ElementsAre("Both"));
  EXPECT_THAT(labels(MarkedGame(header + "A.$0")), ElementsAre("Both", "Create"));
  EXPECT_THAT(labels(MarkedGame(header + "QUI$0")), ElementsAre("QUITE"));
}

TEST(Completion, IsSilentInCommentsLiteralsAndNewNames) {
  for (const char* body : {"// box.$0", "/* a\n box.$0 */", "Display(\"box.$0", "Display(\"a$0\");",
                           "int si$0", "Shape* $0", "int n = 1$0"}) {
    EXPECT_THAT(labels(in_function(body)), IsEmpty()) << body;
  }
  EXPECT_THAT(labels(in_function("/* a */ bo$0")), Contains("box"));
}

TEST(Completion, OffersHandlersAndMethodsThatAreNotYetDefined) {
  const std::vector<analysis::Handler> handlers = {{"on_a", "function", "int key"},
                                                   {"on_b", "function", ""}};
  const auto head = [&](const std::string& text) {
    const MarkedGame game(text);
    return analysis::complete(game.file(), game.offset(), handlers).items.at(0).head;
  };
  EXPECT_EQ(head("on_$0"), "function on_a(int key)");
  EXPECT_EQ(head("void on_$0\nvoid g() {}"), "on_a(int key)");
  EXPECT_EQ(head("void on_a() {}\nvoid on_$0"), "on_b()");
  EXPECT_EQ(head(kShapes + "Shape* Shape::Tu$0"), "Turn(int angle, Side towards)");
  EXPECT_THAT(labels(in_function("on_$0"), handlers), Not(Contains("on_a")));
}

TEST(Completion, GivesTheBestHundredAndSaysThatThereAreMore) {
  std::string text;
  for (int i = 0; i < 150; ++i) text += "int value" + std::to_string(i) + ";\n";
  const MarkedGame game(text + "void f() { int vz; v$0 }");
  const analysis::Completions found = analysis::complete(game.file(), game.offset());
  EXPECT_EQ(found.items.size(), 100U);
  EXPECT_EQ(found.items.front().label, "vz");
  EXPECT_TRUE(found.is_partial);
}

TEST(Calls, FindTheCallAndTheParameterAtTheCursor) {
  const auto call = [](const std::string& body) -> std::string {
    const MarkedGame game = in_function(body);
    const auto found = analysis::call_at(game.file(), game.offset());
    return found ? std::string(found->function->name) + std::to_string(found->parameter) : "none";
  };
  EXPECT_EQ(call("box.Turn($0"), "Turn0");
  EXPECT_EQ(call("box.Turn(Random(1), (2 + $0"), "Turn1");
  EXPECT_EQ(call("box.Turn(Random($0), 1);"), "Random0");
  EXPECT_EQ(call("box.Turn(towards: e$0"), "Turn1");
  EXPECT_EQ(call("Display(\"a, b\", 1, 2, $0"), "Display1");
  EXPECT_EQ(call("box.Turn(1)$0;"), "none");
}

TEST(Calls, HintAtParametersUnlessTheArgumentSaysIt) {
  const MarkedGame game = in_function("int angle; box.Turn(angle, eLeft); Display(\"%d\", 1);");
  const auto hints = analysis::parameter_hints(game.file(), "a.asc");
  ASSERT_EQ(hints.size(), 1U);
  EXPECT_EQ(hints[0].name, "towards");
  EXPECT_EQ(place_text(hints[0].argument), "a.asc:15:30");
}

TEST(Calls, HintAtAnOnlyParameterForABareValue) {
  const MarkedGame game("void Nap(int loops) { Nap(loops - 1); Nap(40); }");
  const auto hints = analysis::parameter_hints(game.file(), "a.asc");
  ASSERT_EQ(hints.size(), 1U);
  EXPECT_EQ(place_text(hints[0].argument), "a.asc:1:43");
}

}  // namespace
}  // namespace ccs::test
