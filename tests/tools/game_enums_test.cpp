#include "tests/tools/command_test.h"
#include "tools/cli/compiling/loader.h"

namespace ccs::test {
namespace {

class GameEnums : public CommandTest {
 protected:
  GameEnums() {
    write("engine.sh", R"(enum bool { false = 0, true = 1 };
      internalstring autoptr builtin managed struct String {};)");
  }

  // What `main` returns, which must be the same in both dialects.
  int run(const std::string& files) const {
    const std::string command = "ccs run --api-header engine.sh --lazy-imports " + files;
    const Ended ended = shell(command + " --ags 3");
    EXPECT_EQ(shell(command + " --ags 4"), (Ended{ended.status}));
    return ended.status;
  }
};

TEST_F(GameEnums, AreOfferedOutsideAProject) {
  write("Lib.ash", "import int Sum(FontType font, CursorMode mode, AudioType type);");
  write("Lib.asc", "int Sum(FontType f, CursorMode m, AudioType t) { return f + 10 * m + t; }");
  write("a.asc", "int main() { return Sum(eNullFont, eModeUseinv, eAudioTypeSound); }");
  EXPECT_EQ(run("Lib.asc a.asc"), 42);

  write("a_test.asc", "void test_it() { Assert.Equal(0, Sum(eUndefinedFont, eModeWalkto, 2)); }");
  EXPECT_EQ(shell("rm a.asc && ccs test --api-header engine.sh --lazy-imports --ags 3").status, 0);
}

TEST_F(GameEnums, GiveWayToAnyOtherDeclaration) {
  write("a.ash", "enum FontType { eFontSpeech = 5 };\nenum Mine { eModeWait = 20 };");
  write("a.asc", R"(int main() {
    int AudioType = 100;
    CursorMode mode = eModeLookat;
    return AudioType + eFontSpeech + eModeWait + mode;
  })");
  EXPECT_EQ(run("a.asc"), 126);

  write("engine.sh", "#define FontType int\nenum CursorMode { eModeLookat = 9 };");
  write("b.asc", "int main() { FontType font = eModeLookat; return font + eAudioTypeMusic; }");
  EXPECT_EQ(run("b.asc"), 11);
}

TEST(GameEnumsOfALoader, GiveWayToTheFoldersOfFilesThatAreCompiledLater) {
  const TemporaryFolder folder;
  const std::string fonts = "enum FontType { eFontSpeech };";
  folder.write("module/Fonts.ash", fonts);
  tools::Console console;
  tools::CompilerFlags flags;
  flags.api_header = folder.write("engine.sh", "import void Quit();");
  tools::Loader loader(console, flags);
  loader.offer_game_arrays({folder.path("module/a_test.asc")});
  loader.load({});
  EXPECT_TRUE(loader.compiler().compile({"a.asc", fonts + "CursorMode mode;"}));
}

}  // namespace
}  // namespace ccs::test
