// ccs pack as a user sees it. tests/ags/project/source_text_test.cpp covers the format.
#include "ccscript/source_text.h"
#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

class Packing : public CommandTest {
 protected:
  Packing() {
    write("lib/Timer.ash", "import void Ring();");
    write("lib/Timer.asc", "void Ring() { Display(\"drring\"); }\r\n");
  }

  ScriptModule packed(const char* path = "lib/Timer.scm") const {
    return *read_script_module(path, read(path));
  }
};

TEST_F(Packing, WritesAModuleThatRuns) {
  EXPECT_EQ(shell("ccs pack lib/Timer.asc"), printed(""));
  write_script("game.asc", "Ring();");
  EXPECT_EQ(shell("ccs run lib/Timer.scm game.asc"), printed("drring\n"));
  EXPECT_EQ(packed().info.name, "Timer");
  EXPECT_GT(packed().info.key, 0);
  for (const std::string files : {"lib/Timer.ash", "lib/Timer.ash lib/Timer.asc"}) {
    EXPECT_EQ(shell("ccs pack -o - " + files), printed(read("lib/Timer.scm")));
  }
}

TEST_F(Packing, OptionsDescribeTheModule) {
  shell(
      "ccs pack lib/Timer.asc -o t.scm --name Clock --author Zoë --module-version 1.2 "
      "--description 'It rings' --key 9");
  EXPECT_EQ(packed("t.scm").info, (ScriptModuleInfo{"Clock", "Zoë", "1.2", "It rings", 9}));
}

TEST_F(Packing, AProjectGivesTheDescriptionAndTheCodePage) {
  write("lib/Game.agf",
        "<?xml version='1.0' encoding='windows-1251'?><AGSEditorDocument><Game><Scripts><Script>"
        "<FileName>timer.asc</FileName><Name>Clock</Name><Author>\xDF</Author><Version>1</Version>"
        "<Description>Rings</Description><Key>42</Key></Script></Scripts></Game></"
        "AGSEditorDocument>");
  write("lib/Timer.asc", "// \xE4\xE0");
  EXPECT_EQ(shell("ccs pack lib/Timer.asc --module-version 2"), printed(""));
  EXPECT_EQ(packed().info, (ScriptModuleInfo{"Clock", "Я", "2", "Rings", 42}));
  EXPECT_EQ(packed().script.text, "// да");
  EXPECT_THAT(read("lib/Timer.scm"), testing::HasSubstr("// \xE4\xE0"));
}

TEST_F(Packing, AHeaderMayBeMissingUnlessItIsNamed) {
  write("Alone.asc", "");
  EXPECT_THAT(shell("ccs pack Alone.asc"), fails(0, "Alone.ash: warning[missing-script]"));
  EXPECT_EQ(packed("Alone.scm").header.text, "");
  EXPECT_THAT(shell("ccs pack Alone.asc Alone.ash"), fails(2, "[unreadable-file]"));
}

TEST_F(Packing, RefusesWhatWouldLoseText) {
  EXPECT_THAT(shell("ccs pack lib/Timer.asc -o lib/Timer.ash"), fails(2, "[output-is-input]"));
  EXPECT_THAT(shell("ccs pack lib/Timer.asc -o Other.asc"), fails(2, "named like a source file"));
  EXPECT_THAT(shell("ccs pack lib/Timer.asc Other.asc"), fails(2, "no place for 'Other.asc'"));
  write("lib/Timer.asc", "\n// caf\xE9");
  EXPECT_THAT(shell("ccs pack lib/Timer.asc"), fails(2, "Timer.asc:2: error[wrong-encoding]"));
  EXPECT_EQ(shell("ccs pack lib/Timer.asc --encoding windows-1252"), printed(""));
}

}  // namespace
}  // namespace ccs::test
