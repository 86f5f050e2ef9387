// Native packages through the commands: with the examples, in an export, and outside the project.
#include <fmt/core.h>

#include "framework/packages/sha256.h"
#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::FieldsAre;
using testing::HasSubstr;

auto prints(const std::string& part) { return FieldsAre(0, HasSubstr(part), ""); }

class Packages : public CommandTest {
 protected:
  Packages() {
    EXPECT_EQ(shell(R"(mkdir mine && cp "$COMMANDS"/../packages/* mine)"), printed(""));
    write_script("a.asc", R"(Display("%d", Terrain.Generate(Noise.Create(1), 3, 2).Width);)");
  }
};

TEST_F(Packages, TheDemosRun) {
  EXPECT_THAT(shell(R"(ccs run --package noise "$SOURCE/examples/packages/noise/demo.asc")"),
              prints("Hills of seed 7, in 3 octaves:\n|"));
  for (const char* dialect : {"3", "4"}) {
    EXPECT_THAT(shell(fmt::format("ccs run --package terrain --frames 40 --ags {} "
                                  R"("$SOURCE/examples/packages/terrain/demo.asc")",
                                  dialect)),
                AllOf(prints("Sea level 110"), prints("Sea level 140")));
  }
}

TEST_F(Packages, AreOffUnlessAskedFor) {
  EXPECT_THAT(shell("ccs run --package-path mine a.asc"), fails(1, "'Terrain'"));
  EXPECT_THAT(shell("ccs run --package terain a.asc"), fails(2, "did you mean 'terrain'?"));
  EXPECT_THAT(shell("ccs run --package-path none a.asc"), fails(2, "'none' is not a folder"));
  EXPECT_THAT(shell("rm mine/noise.*; ccs run --package terrain --package-path mine a.asc"),
              fails(2, "package 'terrain': it needs 'noise>=1.0.0', which is not in 'mine'"));
}

TEST_F(Packages, ScriptsCompileWithoutTheLibraries) {
  EXPECT_EQ(shell("rm mine/*.so; ccs compile --package terrain --package-path mine a.asc"),
            printed(""));
  EXPECT_THAT(shell("ccs run --package terrain --package-path mine a.o"),
              fails(2, "package 'noise': its library is missing"));
  EXPECT_THAT(shell("ccs link a.o"), fails(2, "[unresolved-import]"));
  EXPECT_EQ(shell("ccs link --package terrain a.o && ccs run --package terrain a.o"),
            printed("3\n"));
}

TEST_F(Packages, AreListedWithTheirStatus) {
  EXPECT_EQ(shell("ccs packages --package-path mine"),
            printed("noise    1.0.0     ready     mine/noise.package.json\n"
                    "terrain  1.0.0     ready     mine/terrain.package.json\n"
                    "  needs noise>=1.0.0\n  has a companion\n"));
  EXPECT_THAT(shell("ccs packages --header noise"), prints("import float NoiseAt("));
  EXPECT_THAT(shell("rm mine/terrain.tools.so; ccs packages --package-path mine"),
              AllOf(prints("no-tools"), prints("its companion is missing")));
  EXPECT_THAT(
      shell("echo >>mine/noise.so; echo >mine/x.package.json; ccs packages --package-path mine"),
      AllOf(prints("terrain  1.0.0     refused"), prints("'noise.so' has changed"),
            prints("x        ?         refused")));
}

TEST_F(Packages, ToolsShowObjectsThroughTheCompanion) {
  write("b.asc",
        "Terrain* land; void game_start() { land = Terrain.Generate(Noise.Create(1), 3, 2); }");
  const std::string flags = " --package terrain --package-path mine";
  const std::string console = "echo 'Terrain.Generate(Noise.Create(1), 3, 2)' | ccs repl" + flags;
  EXPECT_EQ(shell("ccs run b.asc --save s" + flags), printed(""));
  EXPECT_THAT(shell("ccs inspect s" + flags), prints("3 by 2 tiles"));
  EXPECT_THAT(shell(console), prints("3 by 2 tiles"));

  EXPECT_THAT(shell("rm mine/terrain.tools.so; " + console), fails(2, "its companion is missing"));
  EXPECT_THAT(shell("ccs inspect s" + flags), fails(2, "its companion is missing"));
  EXPECT_EQ(shell("ccs run b.asc --restore s --frames 1" + flags).status, 0);
}

class Shipping : public Packages {
 protected:
  Shipping() {
    write("game/ccs-project.json", R"({"packages": ["terrain"]})");
    write("game/Scripts/core/script.ash", "import int side();");
    write("game/Scripts/core/script.asc", "int side() { return 4; }");
    write("game/Scripts/sea.asc", R"([runtime name="Sea"]
[runtime.depends required="core"]
Terrain* land;
void flooded(TerrainFlooded* event) { Display("flooded at %d", land.SeaLevel); }
void Start(ScriptContext* ctx) {
  land = Terrain.Generate(Noise.Create(1), side(), side());
  land.Flood(2);
  TerrainFlooded.Listen(flooded);
  Display("%s has %d", ctx.Name, land.Width);
})");
  }

  void export_game() const {
    ASSERT_EQ(shell("ccs export game -o out"), printed("exported 2 entries and 2 packages\n"));
  }

  // As someone would who knows how the manifest's own checksum is made.
  void forge(std::string_view from, std::string_view to) const {
    std::string text = read("out/manifest.json");
    text.replace(text.find(from), from.size(), to);
    text.erase(text.rfind(",\n  \"sha256\""));
    write("out/manifest.json",
          fmt::format("{},\n  \"sha256\": \"{}\"\n}}\n", text, sha256(text + "\n}\n")));
  }

  const Ended played_ = printed("Sea has 4\nflooded at 112\n");
};

TEST_F(Shipping, ThePlayerRunsWhatTheHostRuns) {
  EXPECT_EQ(shell("ccs host game --frames 5"), played_);
  EXPECT_EQ(shell("cd game/Scripts && ccs host . --frames 5"), played_);
  export_game();
  EXPECT_EQ(shell("rm -r game mine && mv out moved && ccs-player moved --frames 5"), played_);
  EXPECT_EQ(shell("cd moved && find . -type f | sort"),
            printed("./manifest.json\n./objects/001-core.o\n./objects/002-sea.o\n"
                    "./packages/noise.package.json\n./packages/noise.so\n"
                    "./packages/terrain.package.json\n./packages/terrain.so\n"));
}

TEST_F(Shipping, ThePlayerHasNoCompiler) {
  const std::string count = R"(grep -a -c "only AGS 3 accepts" "$COMMANDS"/)";
  EXPECT_NE(shell(count + "ccs").out, "0\n");
  EXPECT_EQ(shell(count + "ccs-player").out, "0\n");
}

TEST_F(Shipping, TheSameInputGivesTheSameBytes) {
  export_game();
  EXPECT_EQ(shell("mkdir -p far/Scripts && cp -r game far/Scripts/copy && cd far && "
                  R"(ccs export "$PWD/Scripts/copy/" --package-path ../mine -o two >/dev/null && )"
                  "diff -r two ../out"),
            printed(""));
}

TEST_F(Shipping, AChangedOrMissingFileIsRefusedByName) {
  export_game();
  for (const char* file : {"objects/002-sea.o", "packages/noise.so",
                           "packages/terrain.package.json", "manifest.json"}) {
    const auto after = [&](std::string_view damage) {
      return shell(
          fmt::format("rm -rf bad; cp -r out bad; {} bad/{}; ccs-player bad", damage, file));
    };
    EXPECT_THAT(
        after("echo >>"),
        fails(2, fmt::format("bad/{}: error[changed-export-file]: the file has changed", file)));
    EXPECT_THAT(after("rm"), AllOf(fails(2, file), fails(2, "the file is missing")));
  }
}

TEST_F(Shipping, OnlyWhatIsRecordedIsLoaded) {
  export_game();
  EXPECT_EQ(shell("echo junk >out/packages/extra.package.json; ccs-player out --frames 5"),
            played_);
  forge("    \"noise\",\n", "");
  EXPECT_THAT(shell("ccs-player out"), fails(2, "needs something that the export does not list"));
  forge("\"path\": \"objects/001", "\"path\": \"objects/../../001");
  EXPECT_THAT(shell("ccs-player out"), fails(2, "[bad-export]"));
  forge("\"format\": 1", "\"format\": 2");
  EXPECT_THAT(shell("ccs-player out"), fails(2, "the export has format 2"));
}

TEST_F(Shipping, AnExportDoesNotTakeOverAFileThatIsTheSame) {
  export_game();
  EXPECT_THAT(shell("mkdir own && cp -r out/packages own && "
                    "ccs export game --package-path mine -o own"),
              fails(2, "no earlier one"));
}

TEST_F(Shipping, AnExportReplacesOnlyAnEarlierOne) {
  export_game();
  write("out/notes.txt", "mine");
  EXPECT_THAT(shell("rm game/ccs-project.json; ccs export game -o out"), fails(1, "'Terrain'"));
  EXPECT_EQ(shell("ccs-player out --frames 5"), played_);
  EXPECT_EQ(shell("rm game/Scripts/sea.asc; ccs export game -o out; find out -type f | sort"),
            printed("exported 1 entry and 0 packages\n"
                    "out/manifest.json\nout/notes.txt\nout/objects/001-core.o\n"));

  write("site/manifest.json", "{}");
  EXPECT_THAT(shell("ccs export game -o site"), fails(2, "would replace this file"));
  EXPECT_EQ(shell("ls site; cat site/*"), printed("manifest.json\n{}"));
}

TEST_F(Shipping, AProjectsManifestNamesPackagesAndNoFolders) {
  write("game/ccs-project.json", "\xEF\xBB\xBF{\r\n \"packages\" : [ \"terrain\" ]\r\n}\r\n");
  EXPECT_EQ(shell("ccs host game --frames 5"), played_);
  write("game/ccs-project.json", R"({"package": ["terrain"]})");
  EXPECT_THAT(shell("ccs host game"),
              AllOf(fails(2, "[bad-project-manifest]"), fails(2, "did you mean 'packages'?")));
  write("game/ccs-project.json", R"({"packages": ["../mine/terrain"]})");
  EXPECT_THAT(shell("ccs export game -o out"), fails(2, "is not a package's name"));
}

}  // namespace
}  // namespace ccs::test
