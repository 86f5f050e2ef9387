// The notes on a name that the game has, but that a script cannot see.
#include <gmock/gmock.h>

#include "tests/ags/project/test_project.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string text_of_build(TestProject& project) {
  project.disabled_warnings = {"unused-variable"};
  project.build();
  std::string text;
  for (const Diagnostic& diagnostic : project.diagnostics()) text += to_text(diagnostic);
  return text;
}

struct UnseenCase {
  std::string header;
  std::string script;
  std::string use;
  std::string says;
};

std::string text_of_use(const UnseenCase& entry, bool is_later) {
  TestProject project;
  if (!is_later) project.add_module("Other", entry.header, entry.script);
  project.add_module("User", "", "int coin, Pai; void f() { " + entry.use + " }");
  if (is_later) project.add_module("Other", entry.header, entry.script);
  return text_of_build(project);
}

TEST(UnseenNames, ALaterModulesHeaderIsNamed) {
  for (const auto& [header, use] : std::vector<std::pair<std::string, std::string>>{
           {"import int coins;", "coins++;"},
           {"import void Pay(int n = 1);", "Pay();"},
           {"struct Bag { int n; };", "Bag bag;"},
           {"managed struct Bag { int n; };", "Bag* bag = null;"},
           {"enum Colour { eRed = 1, /* or */ eBlue };", "coin = eBlue;"},
           {"#define MOST 5 /* a\n } */", "coin = MOST;"},
           {"import void Jump(this Character*);", "player.Jump();"}}) {
    const std::string text = text_of_use({header, "", use, ""}, true);
    EXPECT_THAT(text, HasSubstr("Other.ash:1:")) << use;
    EXPECT_THAT(text, HasSubstr("move Other above User in the list of scripts"));
    EXPECT_THAT(text, Not(HasSubstr("did you mean")));
  }
}

TEST(UnseenNames, WhatAScriptKeepsToItselfGetsItsImport) {
  for (const UnseenCase& entry : std::vector<UnseenCase>{
           {"", "int a = 1, coins = 2;", "coins++;",
            "add 'import int coins;' to Other.ash, and 'export coins;' below"},
           {"", "Character *all[3];\nexport all;", "all[0] = null;",
            "add 'import Character * all[3];' to Other.ash\n"},
           {"", "int[] noloopcheck Pay(int n, // Coins.\r\n  String s) { return null; }",
            "Pay(1, null);", "add 'import int[] Pay(int n, String s);' to Other.ash"},
           {"", "void Jump(this Character*) {}", "player.Jump();",
            "'import void Jump(this Character*);'"},
           {"", "enum Colour { eRed };", "coin = eRed;", "move it to Other.ash"},
           {"", "#define MOST 5", "coin = MOST;", "move it to Other.ash"}}) {
    const std::string text = text_of_use(entry, false);
    EXPECT_THAT(text, HasSubstr(entry.says));
    EXPECT_THAT(text, Not(testing::AnyOf(HasSubstr("did you mean"), HasSubstr("above"))));
    EXPECT_THAT(text_of_use(entry, true), HasSubstr("also, move Other above User"));
  }
}

TEST(UnseenNames, AMisspellingIsStillOne) {
  for (const char* script :
       {"void g(int coins) { String s = \"} int coins; {\"; }", "// int coins;",
        "struct S { int coins; };", "void coins(this Character*) {}", "import int coins;"}) {
    EXPECT_THAT(text_of_use({"", script, "coins++;", ""}, false), HasSubstr("did you mean 'coin'?"))
        << script;
  }
  EXPECT_THAT(text_of_use({"", "void Jump(this GUI*) {}", "player.Jump();", ""}, false),
              Not(HasSubstr("Other")));
}

TEST(UnseenNames, ARoomKeepsItsNames) {
  TestProject project;
  project.add_module("User", "", "void f() { oKey.X = 1; hDoor.id = 1; Open(); }");
  project.add_room(3, "void Open() {}", {"oKey"}, {"hDoor"});
  project.add_dialog(0, "dTalk", "@S\n  Open();\nstop");
  const std::string text = text_of_build(project);
  EXPECT_THAT(text, HasSubstr("only room3.asc knows this name, as the object is in its room"));
  EXPECT_THAT(text, HasSubstr("'hotspot[ID]'"));
  const std::string_view note = "room3.asc:1:6: note: it is defined here, but other scripts cannot";
  EXPECT_LT(text.find(note), text.rfind(note)) << text;
}

TEST(UnseenNames, TheGlobalScriptCannotMoveUp) {
  TestProject project;
  project.add_module("User", "", "void f() { Pay(); }");
  project.add_module("GlobalScript", "import void Pay();", "void Pay() {}");
  EXPECT_THAT(text_of_build(project), HasSubstr("move it to a module above User"));

  project.folder().write("GlobalScript.ash", "");
  EXPECT_THAT(text_of_build(project), testing::AllOf(HasSubstr("above User, and declare it"),
                                                     Not(HasSubstr("add 'import"))));
}

TEST(UnseenNames, AScriptThatIsCutShortAnywhereIsRead) {
  const std::string script =
      "int coins; #define\n enum { , }; 'a\\' \"b\\\" /* c */ ( = [ f(this) {";
  for (std::size_t size = 10; size <= script.size(); size += 3) {
    EXPECT_THAT(text_of_use({"", script.substr(0, size), "coins++;", ""}, false),
                HasSubstr("import int coins;"));
  }
}

}  // namespace
}  // namespace ccs::test
