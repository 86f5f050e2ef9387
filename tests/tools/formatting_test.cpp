// ccs fmt and ccs doc as a user sees them. tests/compiler/ covers the style and the pages.
#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

class Formatting : public CommandTest {
 protected:
  void write_project(const std::string& encoding) const {
    write("game/Game.agf", "<?xml version='1.0' encoding='" + encoding +
                               "'?><AGSEditorDocument><Game><Scripts><Script><FileName>a.asc"
                               "</FileName><Name>Clock</Name><Author>Me</Author></Script></Scripts>"
                               "</Game></AGSEditorDocument>");
  }
};

TEST_F(Formatting, CheckListsWhatWouldChange) {
  write("a.asc", "int a=1;\r\n");
  write("b.ash", "int b;\n");
  EXPECT_EQ(shell("ccs fmt --check a.asc b.ash"), (Ended{1, "a.asc\n"}));
  EXPECT_EQ(read("a.asc"), "int a=1;\r\n");
  EXPECT_EQ(shell("ccs fmt a.asc b.ash && ccs fmt --check a.asc b.ash"), printed(""));
  EXPECT_EQ(read("a.asc"), "int a = 1;\r\n");
  EXPECT_EQ(shell("echo 'int c=1;' | ccs fmt -"), printed("int c = 1;\n"));
}

TEST_F(Formatting, ABadFileIsLeftAloneAndStopsNoOther) {
  write("a.asc", "void f(){");
  write("b.asc", "int b ;");
  write("c.txt", "a,b");
  EXPECT_THAT(shell("ccs fmt a.asc b.asc"), fails(1, "a.asc:1:9: error[unbalanced-brace]"));
  EXPECT_EQ(read("a.asc") + read("b.asc"), "void f(){int b;\n");
  EXPECT_THAT(shell("ccs fmt missing.asc b.asc"), fails(2, "unreadable-file"));
  EXPECT_THAT(shell("ccs fmt c.txt"), fails(2, "neither a script"));
  EXPECT_THAT(shell("ccs fmt --indent 17 b.asc"), fails(2, "from 1 to 16"));
}

TEST_F(Formatting, KeepsLinksAndPermissions) {
  write("real.asc", "int a ;");
  write("game/rooms/b.asc", "int b ;");
  write("game/.old/c.asc", "int c ;");
  shell("chmod 640 real.asc && ln -s ../real.asc game/link.asc && ln -s .. game/up");
  EXPECT_EQ(shell("ccs fmt --check game"), (Ended{1, "game/rooms/b.asc\n"}));
  EXPECT_EQ(shell("ccs fmt game/link.asc && test -L game/link.asc && stat -c %a real.asc"),
            printed("640\n"));
  EXPECT_EQ(read("real.asc"), "int a;\n");
}

TEST_F(Formatting, KeepsTheEncoding) {
  using namespace std::string_literals;
  const auto result = [&](const std::string& bytes, const std::string& options = "") {
    write("a.asc", bytes);
    shell("ccs fmt a.asc " + options);
    return read("a.asc");
  };
  EXPECT_EQ(result("\xEF\xBB\xBFx ;"), "\xEF\xBB\xBFx;\n");
  EXPECT_EQ(result("\xFF\xFEx\0 \0;\0"s), "\xFF\xFEx\0;\0\n\0"s);
  EXPECT_EQ(result("\xFF\xFEx\0 \0/\0/\0\0\xD8"s), "\xFF\xFEx\0 \0/\0/\0\0\xD8"s);
  EXPECT_EQ(result("f( \"\xE9\" );// \x81"), "f(\"\xE9\"); // \x81\n");
  // The second byte of this character is that of a backslash.
  EXPECT_EQ(result("f(\"\x95\\\",\"a,b\");", "--encoding shift_jis"), "f(\"\x95\\\", \"a,b\");\n");
  EXPECT_EQ(result("f(\"\x95\\\",\"a,b\");"), "f(\"\x95\\\",\"a,b\");");
}

TEST_F(Formatting, AGameGivesTheStyleAndTheEncoding) {
  write_project("shift_jis");
  write("game/ccs.ini", "indent = 4\nbraces = same-line\n");
  write("game/a.asc", "void f()\n{\ng( \"\x95\\\" );\n}\n");
  EXPECT_EQ(shell("ccs fmt game/a.asc"), printed(""));
  EXPECT_EQ(read("game/a.asc"), "void f() {\n    g(\"\x95\\\");\n}\n");
  EXPECT_EQ(shell("ccs fmt --indent tab --braces next-line game"), printed(""));
  EXPECT_EQ(read("game/a.asc"), "void f()\n{\n\tg(\"\x95\\\");\n}\n");
  for (const char* settings : {"indent = 0", "braces = up"}) {
    write("game/ccs.ini", settings);
    EXPECT_THAT(shell("ccs fmt game"), fails(2, "ccs.ini:1: error[bad-settings]"));
  }
}

TEST_F(Formatting, DocTakesAModuleInAnyForm) {
  write_project("windows-1252");
  write("game/a.ash", "/// Caf\xE9.\nimport void Ring();");
  write("game/a.asc", "void Ring() {}");
  const Ended page =
      printed("# Clock\n\nBy Me\n\n## Functions\n\n### Ring\n\n```c\nvoid Ring()\n```\n\nCafé.\n");
  shell("ccs pack game/a.asc -o a.scm");
  for (const std::string files : {"game/a.ash", "game/a.asc", "game/a.asc game/a.ash", "a.scm"}) {
    EXPECT_EQ(shell("ccs doc " + files), page) << files;
  }
  EXPECT_EQ(shell("ccs doc a.scm -o a.html"), printed(""));
  EXPECT_THAT(read("a.html"), testing::HasSubstr("<p>Café.</p>"));
  EXPECT_EQ(shell("ccs doc --format html a.scm"), printed(read("a.html")));
  EXPECT_THAT(shell("ccs doc --no-settings game/a.ash").err,
              testing::HasSubstr("a.ash:1:1: warning[wrong-encoding]"));
  EXPECT_THAT(shell("ccs doc game/a.ash -o game/a.asc"), fails(2, "game/a.asc"));
  write("b.ash", "struct B {");
  EXPECT_THAT(shell("ccs doc b.ash"), fails(1, "unbalanced-brace"));
}

}  // namespace
}  // namespace ccs::test
