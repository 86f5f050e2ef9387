// An Overlay goes the moment that its last pointer does.
#include "tests/ags/plugin/plugin_test.h"

namespace ccs::test {
namespace {

TEST_P(Plugin, AnOverlayGoesWithItsLastLocal) {
  EXPECT_EQ(play(R"(
    if (key == 0) { Overlay* inner = Overlay.Create("a"); Display("1"); }
    Overlay* first = Overlay.Create("b");
    Overlay* second = first;
    first = Overlay.Create("c");
    Display("2");
    second = second;
    second = first;
    Display("3");
    while (true) { Overlay* looped = Overlay.Create("d"); break; }
    Display("4");)"),
            "1; free a; 2; free b; 3; free d; 4; free c");
}

TEST_P(Plugin, AnOverlayGoesWithAParameterButNotAsAResult) {
  EXPECT_EQ(play(R"(
    show(Overlay.Create("a"));
    Overlay* kept = pass(make("b"));
    Display("%s", kept.Text);
    kept = null;
    Display("end");)",
                 R"(void show(Overlay* it) { Display("%s", it.Text); }
                    Overlay* pass(Overlay* it) { return it; }
                    Overlay* make(String text) {
                      Overlay* other = Overlay.Create("other");
                      Overlay* made = Overlay.Create(text);
                      return made;
                    })"),
            "a; free a; free other; b; free b; end");
}

TEST_P(Plugin, AnOverlayGoesWithItsArrayOrStruct) {
  EXPECT_EQ(play(R"(
    Overlay* all[] = new Overlay[2];
    Overlay* same[] = all;
    all[0] = Overlay.Create("a");
    all[1] = Overlay.Create("b");
    signs[1].overlay = all[1];
    all = null;
    Display("1");
    same = null;
    Display("2");
    signs[1].overlay = null;
    Display("3");
    if (key == 0) { Sign local; local.overlay = Overlay.Create("c"); }
    Display("4");)",
                 "struct Sign { int x; Overlay* overlay; }; Sign signs[2];"),
            "1; free a; 2; free b; 3; free c; 4");
  if (!is_ags4()) return;
  EXPECT_EQ(play(R"(
    Node* list = new Node;
    list.next = new Node;
    list.next.overlay = Overlay.Create("a");
    Display("1");
    list = null;
    Display("2");)",
                 "managed struct Node { Node* next; Overlay* overlay; };"),
            "1; free a; 2");
}

TEST_P(Plugin, AnOverlayGoesWithItsManagedStructHoweverThatWasUsed) {
  if (!is_ags4()) return;
  const std::string declarations = R"(
    managed struct Node;
    managed struct Early { Node* node; };
    managed struct Base { int n; };
    managed struct Node extends Base { Overlay* overlay; import void Fill(String text); };
    struct Box { Node* node; };
    Node* global;
    void Node::Fill(String text) { this.overlay = Overlay.Create(text); }
    Node* make(String text) { Node* made = new Node; made.Fill(text); return made; }
    void use(Node* node) { node.n = game.score; }
    int own() { Node* node = make("own"); return node.n; })";
  for (
      const char* statements :
      {R"(Node* a = new Node; a.overlay = Overlay.Create("own");)",
       R"(Node* a = make("own"); Node* b = a;)",
       R"(Node* a = make("own"); a.n = game.score; Keep(a.overlay); Keep(null); a.overlay = a.overlay;)",
       R"(Base* base = make("own"); Base* same = base; base = null;)",
       R"(Early* early = new Early; early.node = make("own");)",
       R"(Base* all[] = new Base[1]; all[0] = make("own"); all[0] = null;)", R"(use(make("own"));)",
       R"(own();)", R"(global = make("own"); use(global); global = null;)",
       R"(global = make("own"); Wait(1); global = new Node;)",
       R"(while (true) { Node* a = make("own"); use(a); Node* b = a; break; })",
       R"(Node* all[] = new Node[2]; all[1] = make("own");)", R"(Box box; box.node = make("own");)",
       R"(Box all[] = new Box[2]; all[1].node = make("own");)"}) {
    EXPECT_EQ(
        play("if (key == 0) {" + std::string(statements) + R"(} Display("end");)", declarations),
        "free own; end")
        << statements;
  }
}

TEST_P(Plugin, AnOverlayOutlastsCallsWhileAGlobalOrAgsHasIt) {
  start({.global = "Overlay* global;" + on_key(R"(
    if (key == 0) global = Overlay.Create("a");
    if (key == 1) { Keep(global); global = null; }
    if (key == 2) { global = Kept(); Keep(null); Display("%s", global.Text); }
    if (key == 3) { global = null; Display("end"); }
    if (key == 4) Overlay.Create("never held");)")});
  EXPECT_EQ(press(0), "");
  EXPECT_EQ(press(1), "");
  EXPECT_EQ(press(2), "a");
  EXPECT_EQ(press(3), "free a; end");
  EXPECT_EQ(press(4), "free never held");
}

TEST_P(Plugin, ABlockedScriptKeepsItsOverlayWhileOthersGo) {
  EXPECT_EQ(
      play(R"(Overlay* own = Overlay.Create("own"); Wait(2); Display("%s", own.Text);)",
           R"(void repeatedly_execute_always() { Overlay* brief = Overlay.Create("brief"); })"),
      "free brief; free brief; own; free own");
}

// Together the arrays are larger than all of the VM's memory.
TEST_P(Plugin, ManyFramesAndRoomsLeakNothing) {
  const std::string room = R"(Overlay* sign; int big[];
    void room_Load() { sign = Overlay.Create("sign"); big = new int[400000]; })";
  start({.global = R"(Overlay* last; String text;
           void repeatedly_execute_always() {
             last = Overlay.Create(Join(Words()));
             text = last.Text;
             Point* path[] = Path();
             player.x += gMenu.Controls[0].ID + path.Length;
           })",
         .rooms = {{1, room}, {300, room}}});
  const auto play_rounds = [&](int rounds) {
    for (int i = 0; i < rounds; ++i) {
      enter_room(i % 8 == 0 ? 1 : 300);
      if (i % 4 == 0) frames(1);
    }
    return ags_->pool.references_to_fixed();
  };
  const int references = play_rounds(8);
  EXPECT_EQ(play_rounds(800), references);
  EXPECT_EQ(ags_->pool.counts(), "Overlay:1 Overlay:1 Overlay:1");
}

}  // namespace
}  // namespace ccs::test
