// ccs build --into and ccs play.
#include "tests/tools/playing_test.h"

namespace ccs::test {
namespace {

using namespace std::string_literals;
using testing::_;
using testing::AllOf;
using testing::EndsWith;
using testing::FieldsAre;
using testing::HasSubstr;

TEST_F(Playing, IntoPutsTheObjectsBesideTheGame) {
  EXPECT_EQ(into(), printed("4 compiled, 0 failed\n"));
  EXPECT_EQ(list("copy"),
            "DialogScript.o DialogScripts.o GlobalScript.o ScriptModules.lst Tween.o _Removed2.o "
            "__DialogScripts.o my.ags room7.o\n");
  // The game has two modules, and would otherwise go on running the second.
  EXPECT_EQ(read("copy/ScriptModules.lst"), "Tween.o\n_Removed2.o\n");
  EXPECT_EQ(into(), printed("4 up to date\n0 compiled, 0 failed\n"));
  EXPECT_EQ(list("game/Compiled"), "Data\n");
}

TEST_F(Playing, IntoChangesNothingUnlessEveryScriptCompiles) {
  into();
  const std::string before = read("copy/Tween.o");
  write("game/Tween.asc", "void ease() {} void more() {}");
  write("game/GlobalScript.asc", "oops");
  EXPECT_EQ(into().status, 1);
  EXPECT_EQ(read("copy/Tween.o"), before);

  write("game/GlobalScript.asc", "");
  shell("rm game/Tween.asc");
  EXPECT_THAT(into(), FieldsAre(1, _, HasSubstr("error[missing-script]")));
  EXPECT_EQ(read("copy/Tween.o"), before);
}

TEST_F(Playing, IntoRefusesTheEditorsFoldersAndThoseWithoutAGame) {
  pack("game/_debug/my.ags");
  shell("ln -s game/Compiled/Data link && mkdir empty");
  for (const std::string folder :
       {"game/Compiled/Data", "game/Compiled/Data/my.ags", "game/_debug/", "link", "game"}) {
    EXPECT_THAT(shell("ccs build game --into " + folder), fails(2, "editors-folder")) << folder;
  }
  EXPECT_EQ(list("game/Compiled/Data"), "my.ags\n");
  EXPECT_THAT(shell("ccs build game --into empty"), fails(2, "not-a-compiled-game"));
  EXPECT_THAT(shell("ccs build game --into absent"), fails(2, "absent"));
  EXPECT_THAT(shell("ccs build game --into copy -o out"), fails(2, "either"));
}

TEST_F(Playing, OtherCommandsGuardTheEditorsGameToo) {
  EXPECT_THAT(shell("ccs unpack copy -o game/Compiled/Data"), fails(2, "error[editors-folder]"));
  EXPECT_THAT(shell("ccs build game -o game/Compiled/Data").err,
              HasSubstr("warning[editors-folder]"));
  shell("mv game/Compiled elsewhere && ln -s ../elsewhere game/Compiled");
  EXPECT_THAT(shell("ccs build game --into game/Compiled/Data"), fails(2, "editors-folder"));
}

TEST_F(Playing, IntoKeepsObjectsThatItHasNotMade) {
  write("patch", "precious");
  write("copy/Tween.o", "translated");
  shell("ln -s ../patch copy/room7.o");
  EXPECT_THAT(into(),
              FieldsAre(0, _, HasSubstr("the Tween.o that was there is now copy/Tween.o.1")));
  EXPECT_EQ(read("copy/Tween.o.1"), "translated");
  EXPECT_EQ(read("patch"), "precious");
  write("game/Tween.asc", "void more() {}");
  EXPECT_EQ(into().err, "");
}

TEST_F(Playing, CursorsAndFontsAreComparedToo) {
  edit("</Fonts>", "<Font><ID>3</ID></Font></Fonts>");
  edit("<ID>0</ID><Name>Walk to", "<ID>1</ID><Name>Walk to");
  expect_refusal("would mix them up: Walk to");
  EXPECT_THAT(into().err, HasSubstr("the number of fonts is 4, but 3"));
}

TEST_F(Playing, PlayRemovesNothingButItsLinks) {
  write("game/Compiled/Data/acsetup.cfg", "[misc]");
  play();
  write("game/.ccs-play/acsetup.cfg", "chosen");
  play();
  EXPECT_EQ(read("game/.ccs-play/acsetup.cfg"), "chosen");
  shell("cp -rL game/.ccs-play release");
  EXPECT_THAT(play("--packed-game release -o release"), fails(2, "has the packed game"));
  EXPECT_THAT(play("-o release"), fails(2, "move it away"));
  EXPECT_EQ(read("release/my.ags"), read("copy/my.ags"));
}

TEST_F(Playing, AnotherGameDoesNotFit) {
  edit("{guid}", "{other}");
  expect_refusal("another GUID");
}

TEST_F(Playing, AnotherVersionOrEncodingDoesNotFit) {
  pack("copy/my.ags", {.version = 4000027});
  expect_refusal("built for AGS 3");
  pack("copy/my.ags", {.code_page = 65001});
  expect_refusal("is not UTF-8");
}

TEST_F(Playing, OtherNumbersDoNotFit) {
  edit("<ID>1</ID><Name>vWalk", "<ID>2</ID><Name>vWalk");
  expect_refusal("other numbers in the packed game, so scripts would mix them up: VWALK");
}

TEST_F(Playing, ANewItemNeedsTheEditorAndCannotBeUsed) {
  edit("</InventoryItems>", "<InventoryItem><Name>iRope</Name></InventoryItem></InventoryItems>");
  write("game/GlobalScript.asc", "void game_start() {\n  iRope.Use();\n}");
  expect_refusal("GlobalScript.asc:2: error[game-mismatch]: the packed game has no 'iRope'");
  write("game/GlobalScript.asc", "");
  EXPECT_THAT(
      into(),
      FieldsAre(0, _,
                HasSubstr("[needs-editor]: the packed game lacks these inventory items: iRope")));
}

TEST_F(Playing, ARoomsNewObjectCannotBeUsed) {
  std::string room = sample_room();
  pack("copy/my.ags", {}, room.replace(room.find("oKey"), 4, "oOld"));
  expect_refusal("the packed room has no 'oKey'");
}

TEST_F(Playing, TheEnginesOwnFileTellsWhatItLacks) {
  const std::string engine = "Character::ChangeRoom^3\0Object::Use^0\0"s;
  write("copy/my.exe", program_with("") + engine + "InventoryItem::Use^1\0ScriptModules.lst\0"s);
  EXPECT_THAT(into(), FieldsAre(1, _, HasSubstr("has no 'InventoryItem::Use'")));
  write("copy/my.exe", program_with("") + engine + "InventoryItem::Use^0\0"s);
  EXPECT_THAT(into(), FieldsAre(1, _, HasSubstr("would ignore the new scripts")));
  write("copy/my.exe", read("copy/my.exe") + "ScriptModules.lst\0"s);
  EXPECT_EQ(into().status, 0);
}

TEST_F(Playing, WithoutTheEngineItsVersionTells) {
  write("game/GlobalScript.asc", "void game_start() { Newest(); }");
  expect_refusal("the engine of AGS 3.6.2.10 has no 'Newest'");
  write("game/GlobalScript.asc", "");
  pack("copy/my.ags", {.version = 50});
  EXPECT_THAT(into(), FieldsAre(0, _, HasSubstr("warning[old-engine]")));
}

TEST_F(Playing, ThePackedScriptsTellHowManyParametersAMethodHad) {
  into();
  write("copy/my.ags", package_file({{"game28.dta", game_data_file()},
                                     {"room7.crm", sample_room()},
                                     {"GlobalScript.o", read("copy/GlobalScript.o")}}));
  EXPECT_EQ(into().status, 0);
  shell("sed -i '/InventoryItem/s/Use()/Use(int how = 0)/' game/agsdefns.sh");
  EXPECT_THAT(into(), FieldsAre(1, _, HasSubstr("3.6.2.10 has no 'InventoryItem::Use'")));
}

TEST_F(Playing, PlayLinksTheGameAndStartsTheEngine) {
  write("game/Compiled/Data/acsetup.cfg", "[misc]");
  write("game/Compiled/Data/extra/speech.vox", "speech");
  write("game/Compiled/Data/room7.o", "left over");
  write("game/ccs.ini", read("game/ccs.ini") + "\nengine-argument = --log stdout");
  EXPECT_THAT(
      play("-- --windowed"),
      FieldsAre(7, EndsWith("/bin/ags\n--log stdout\n--windowed\ngame/.ccs-play/my.ags\n"), ""));
  EXPECT_EQ(shell("cd game/.ccs-play && find . -type l | sort | xargs").out,
            "./extra/speech.vox ./my.ags\n");
  EXPECT_EQ(read("game/.ccs-play/acsetup.cfg"), "[misc]");
  EXPECT_EQ(read("game/.ccs-play/room7.o").substr(0, 4), "SCOM");
  EXPECT_EQ(read("game/Compiled/Data/room7.o"), "left over");

  shell("rm -r game/Compiled/Data/extra");
  EXPECT_THAT(play().out, HasSubstr("4 up to date"));
  EXPECT_EQ(shell("cd game/.ccs-play && find . -type l").out, "./my.ags\n");
}

TEST_F(Playing, AnEnginesArgumentsDoNotGoToAnother) {
  write("game/ccs.ini", read("game/ccs.ini") + "\nengine = scummvm\nengine-argument = -f");
  EXPECT_THAT(play("--ags-engine bin/ags").out, EndsWith("bin/ags\ngame/.ccs-play/my.ags\n"));
}

TEST_F(Playing, AnUndefinedImportIsAnErrorUnlessAPluginMaySupplyIt) {
  write("game/Tween.asc", "import void Gone(); void ease() { Gone(); }");
  EXPECT_THAT(into(), FieldsAre(0, _, HasSubstr("warning[undefined-import]")));
  edit("<Plugin><FileName>AGSBlend.dll</FileName></Plugin>", "");
  EXPECT_THAT(into(), FieldsAre(1, _, HasSubstr("error[undefined-import]")));
}

TEST_F(Playing, ScummVmGetsTheFolder) {
  shell("mv bin/ags bin/scummvm");
  write("game/ccs.ini", read("game/ccs.ini") + "\nengine = ../bin/scummvm");
  EXPECT_THAT(play().out, EndsWith("/game/.ccs-play\n--auto-detect\n"));
}

TEST_F(Playing, ALaterDebugBuildTakesItsAssetsFromTheProject) {
  write("game/_Debug/my.exe", program_with(package_file({{"game28.dta", game_data_file()}})));
  write("game/acsprset.spr", "sprites");
  write("game/AudioCache/au000001.ogg", "sound");
  EXPECT_THAT(play().out, EndsWith("/my.ags\n"));
  shell("touch -d '1 hour ago' game/Compiled/Data/my.ags");
  EXPECT_THAT(play(), FieldsAre(7, EndsWith("/my.exe\n"), ""));
  EXPECT_EQ(shell("cd game/.ccs-play && find . -type l | sort | xargs").out,
            "./acsprset.spr ./au000001.ogg ./my.exe ./room7.crm\n");
}

TEST_F(Playing, SaysWhenMoreThanScriptsHasChanged) {
  play();
  edit("return</Script>", "stop</Script>");
  EXPECT_EQ(play().err, "");
  edit("</Character>", "<StartX>5</StartX></Character>");
  shell("touch -d '1 hour ago' copy/my.ags");
  play("--packed-game copy");
  EXPECT_THAT(play("-Werror"), FieldsAre(7, _, HasSubstr("warning[needs-editor]")));
  shell("touch -d '1 hour' game/Compiled/Data/my.ags");
  EXPECT_EQ(play().err, "");
}

TEST_F(Playing, StartsNothingIfSomethingIsMissing) {
  EXPECT_THAT(play("--ags-engine nowhere"), fails(2, "there is no program 'nowhere'"));
  EXPECT_THAT(play("-o bin"), fails(2, "needs a folder of its own"));
  EXPECT_THAT(play("-o game/Compiled/Data/my/own"), fails(2, "editors-folder"));
  EXPECT_EQ(list("game/Compiled/Data"), "my.ags\n");
  write("game/Tween.asc", "oops");
  EXPECT_THAT(play(), FieldsAre(1, EndsWith("as they were\n"), _));
  shell("rm -r game/Compiled");
  EXPECT_THAT(play(), fails(2, "error[cannot-play]: the project has no packed game"));
}

}  // namespace
}  // namespace ccs::test
