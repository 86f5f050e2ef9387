#include "support/json.h"
#include "tests/ags/game_files/compiled_files.h"
#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::FieldsAre;
using testing::HasSubstr;

using CompiledGames = CommandTest;

TEST_F(CompiledGames, AreUnpackedUnderTheNamesOfABuild) {
  write("game/My Game.exe", program_with(sample_package(21)));
  EXPECT_EQ(shell("ccs unpack game/*.exe -o new/out && LC_ALL=C ls -A new/out"),
            printed("5 objects unpacked\nGlobalScript.o\nMenus.o\nScriptModules.lst\nTween.o\n"
                    "__DialogScripts.o\nroom7.o\n"));
  EXPECT_EQ(read("new/out/Tween.o"), sample_object("Tween.asc"));
  EXPECT_EQ(read("new/out/ScriptModules.lst"), "Tween.o\nMenus.o\n");
  EXPECT_EQ(shell("ccs unpack game -o again && diff -r new/out again"),
            printed("5 objects unpacked\n"));

  write("room3.crm", sample_room());
  EXPECT_EQ(shell("ccs unpack room3.crm -o room && ls -A room"),
            printed("1 object unpacked\nroom3.o\n"));
}

TEST_F(CompiledGames, ThatAreDamagedLeaveNothingBehind) {
  write("game.ags", package_file({{"game28.dta", game_data_file()},
                                  {"room1.crm", sample_room().substr(0, 50)}}));
  write("text.ags", "int x;");
  for (const std::string command : {"unpack -o out", "disasm", "inspect"}) {
    EXPECT_THAT(shell("ccs " + command + " game.ags"),
                fails(2, "game.ags: error[damaged-game]: room1.crm is cut short"));
  }
  EXPECT_THAT(shell("ccs unpack text.ags -o out"), fails(2, "[not-a-compiled-game]"));
  EXPECT_EQ(shell("ls"), printed("game.ags\ntext.ags\n"));
}

TEST_F(CompiledGames, AreUnpackedWholeOrNotAtAll) {
  write("game.ags", package_file({{"game28.dta", game_data_file()},
                                  {"big.o", sample_object("") + std::string(9000, ' ')}}));
  write("out/GlobalScript.o", "old");
  write("outside", "kept");
  EXPECT_THAT(shell("trap '' XFSZ; ulimit -f 2; ccs unpack game.ags -o out"),
              fails(2, "out/big.o: error[unwritable-file]"));
  EXPECT_THAT(shell("ln -s ../outside out/Menus.o && ccs unpack game.ags -o out"),
              fails(2, "out/Menus.o: error[unwritable-file]"));
  EXPECT_EQ(shell("ls -A out && cat out/GlobalScript.o outside"),
            printed("GlobalScript.o\nMenus.o\noldkept"));
}

TEST_F(CompiledGames, AreNeverOverwritten) {
  write("Tween.o", sample_package());
  EXPECT_THAT(shell("ccs unpack Tween.o -o new/.."), fails(2, "[output-is-input]"));
  EXPECT_EQ(read("Tween.o"), sample_package());
}

TEST_F(CompiledGames, AreListedAndInspectedDirectly) {
  write("game.ags", sample_package());
  write("room1.crm", sample_room());
  EXPECT_EQ(shell("ccs disasm game.ags room1.crm | grep '^;' | cut -d: -f1"),
            printed("; game.ags(GlobalScript.o)\n; game.ags(__DialogScripts.o)\n"
                    "; game.ags(Tween.o)\n; game.ags(Menus.o)\n; game.ags(room7.o)\n"
                    "; room1.crm(room1.o)\n"));
  EXPECT_THAT(shell("ccs inspect game.ags && ccs inspect room1.crm"),
              FieldsAre(0,
                        AllOf(HasSubstr("game.ags: compiled game with 5 objects\n"),
                              HasSubstr("  title: Café II\n"),
                              HasSubstr("    Button 5 btnOk {Click: btnOk_Click}\n"),
                              HasSubstr("\ngame.ags(room7.o): object of version 90, "),
                              HasSubstr("  Hotspot 1 hDoor {UseInv: use, AnyClick: any}\n")),
                        ""));
  const Json game = Json::parse(shell("ccs inspect --json game.ags").out);
  EXPECT_EQ(game["objects"].size(), 5);
  EXPECT_EQ(game["objects"][2]["name"], "Tween.o");
  EXPECT_EQ(game["objects"][2]["sections"][1], "Tween.asc");
  EXPECT_EQ(game["data"]["dialogs"][0]["options"], 2);
  EXPECT_EQ(game["package"]["assets"][2]["name"], "Room7.crm");
}

TEST_F(CompiledGames, AreNotTakenForScriptsWhateverTheirNames) {
  write("a.asc", "");
  for (const auto& [bytes, kind] :
       {std::pair{sample_room(36306), "a compiled room"},
        {game_data_file(), "the data of a compiled game"},
        {"An engine" + program_with(sample_package()).substr(9), "the package of a compiled game"},
        {program_with(""), "a program"}}) {
    write("x.asc", bytes);
    for (const std::string command :
         {"ccs compile", "ccs run", "ccs link", "ccs test", "agscc", "ccs compile a.asc -H"}) {
      EXPECT_THAT(shell(command + " x.asc"), fails(2, std::string("'x.asc' is ") + kind))
          << command;
    }
  }
  write("room1.crm", sample_room());
  EXPECT_THAT(shell("cat room1.crm | ccs run /dev/stdin"), fails(2, "is a compiled room"));
  write("object.asc", sample_object("a.asc"));
  EXPECT_THAT(shell("ccs compile object.asc"), fails(2, "is compiled already"));

  write("script.crm", "SCOMBO main() { return 7; }");
  EXPECT_EQ(shell("ccs run -D SCOMBO=int script.crm").status, 7);
}

}  // namespace
}  // namespace ccs::test
