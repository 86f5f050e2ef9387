// ccs build --vm and ccs play --vm. tests/ags/plugin/ runs what they write.
#include "ags/bundle/bundle.h"
#include "framework/profiling/profile_file.h"
#include "tests/tools/playing_test.h"

namespace ccs::test {
namespace {

using namespace std::string_literals;
using testing::_;
using testing::AllOf;
using testing::EndsWith;
using testing::FieldsAre;
using testing::HasSubstr;

class PlayingOnVm : public Playing {
 protected:
  PlayingOnVm() {
    for (const std::string platform : {"linux-x86_64", "linux-aarch64"})
      write("plugins/" + platform + "/libagsccscript.so", "linux");
    write("plugins/windows-x86/agsccscript.dll", "32 bits");
  }

  Ended into_vm() const { return shell("ccs build game --into copy --vm --vm-plugins plugins"); }
  Ended play_vm(const std::string& options = "") const {
    return play("--vm --vm-plugins plugins " + options);
  }
  bundle::Bundle bundle_in(const std::string& folder) const {
    return bundle::decode(read(folder + "/ccscript/scripts.dat"));
  }
  // Every name, and each file's bytes.
  std::string contents(const std::string& folder) const {
    return shell("cd " + folder + " && find . | sort && find . ! -type d | sort | xargs cksum").out;
  }
  void write_engine(const std::string& commands) const {
    write("bin/ags", "#!/bin/sh\n" + commands + '\n');
  }
};

TEST_F(PlayingOnVm, IntoWritesStubsTheBundleAndThePlugin) {
  write("game/ccs.ini", read("game/ccs.ini") + "\nrename = gold -> coins");
  write("game/Tween.asc", "int coins; void ease() { coins++; }");
  const std::string project = contents("game");
  EXPECT_EQ(into_vm(), printed("4 compiled, 0 failed\n"));
  EXPECT_EQ(
      list("copy"),
      "DialogScripts.o GlobalScript.o ScriptModules.lst __DialogScripts.o ccscript game28.dta "
      "libagsccscript.so my.ags room7.o\n");
  const bundle::Bundle made = bundle_in("copy");
  EXPECT_EQ(made.renames.at("gold"), "coins");
  EXPECT_FALSE(made.reloads);
  EXPECT_EQ(contents("game"), project);

  const std::string first = contents("copy");
  EXPECT_EQ(into_vm().status, 0);
  write("game/Tween.asc", "oops");
  EXPECT_THAT(into_vm(), FieldsAre(1, EndsWith("as they were\n"), _));
  EXPECT_EQ(contents("copy"), first);
  EXPECT_THAT(shell("ccs build game --vm"), fails(2, "add --into"));
}

#ifdef CCS_PLUGIN_FILE
TEST_F(PlayingOnVm, ThePluginThatCameWithCcsIsTheDefault) {
  EXPECT_EQ(
      shell("ccs build game --into copy --vm && cmp copy/libagsccscript.so '" CCS_PLUGIN_FILE "'")
          .status,
      0);
}
#endif

TEST_F(PlayingOnVm, APlainBuildLeavesNothingOfItBehind) {
  shell("cp -r copy plain && ccs build game --into plain");
  for (const char* meanwhile : {"true", "rm -r copy/ccscript", "rm copy/game28.dta"}) {
    EXPECT_EQ(into_vm().err, "");
    shell(meanwhile);
    EXPECT_EQ(into().err, "");
    EXPECT_EQ(contents("copy"), contents("plain")) << meanwhile;
  }
}

TEST_F(PlayingOnVm, TheUsersOwnFilesSurvive) {
  const std::string data = game_data_file({.modules = {"Own.asc"}});
  write("copy/game28.dta", data);
  write("copy/room7.o", "translated");
  write("copy/ccscript/notes.txt", "mine");
  EXPECT_THAT(into_vm(),
              FieldsAre(0, _, HasSubstr("the room7.o that was there is now copy/room7.o.1")));
  const std::string patched = read("copy/game28.dta");
  EXPECT_EQ(into_vm().status, 0);
  EXPECT_EQ(read("copy/game28.dta"), patched);
  EXPECT_EQ(into().status, 0);
  EXPECT_EQ(read("copy/game28.dta"), data);
  EXPECT_EQ(read("copy/room7.o.1"), "translated");
  EXPECT_EQ(list("copy/ccscript"), "notes.txt\n");
}

TEST_F(PlayingOnVm, PlaySwitchesBothWaysAndNeverWritesToTheEditorsFiles) {
  write("game/Compiled/Data/game28.dta", game_data_file());
  write("game/Compiled/Data/libagsccscript.so", "older");
  const std::string editors = contents("game/Compiled");
  EXPECT_EQ(play().status, 7);
  const std::string plain = contents("game/.ccs-play");
  for (int i = 0; i < 2; ++i) {
    EXPECT_THAT(play_vm(), FieldsAre(7, EndsWith("game/.ccs-play/my.ags\n"), ""));
    EXPECT_THAT(read("game/.ccs-play/game28.dta"), HasSubstr("agsccscript.dll"));
    EXPECT_EQ(contents("game/Compiled"), editors);
  }
  EXPECT_THAT(play(), FieldsAre(7, _, ""));
  EXPECT_EQ(contents("game/.ccs-play"), plain);
  EXPECT_EQ(contents("game/Compiled"), editors);
}

TEST_F(PlayingOnVm, TheEngineDecidesWhichPluginAndMustBeNewEnough) {
  const std::string engine =
      "\0Character::ChangeRoom^3\0Object::Use^0\0InventoryItem::Use^0\0ScriptModules.lst\0"s;
  write("copy/my.exe", program_with("") + engine);
  EXPECT_THAT(
      into_vm(),
      FieldsAre(1, _, HasSubstr("needs AGS's engine of 3.6.2 or later, but this one is older")));
  std::string program = read("copy/my.exe") + "RestoredSaveInfo::get_Cancel\0"s;
  write("copy/my.exe", program.replace(68, 2, "\x64\x86"));
  EXPECT_THAT(into_vm(),
              FieldsAre(2, _, AllOf(HasSubstr("error[no-plugin]"), HasSubstr("for windows-x64"))));
  EXPECT_EQ(list("copy"), "my.ags my.exe\n");
  write("copy/my.exe", program.replace(68, 2, "\x4C\x01"));
  EXPECT_EQ(into_vm().status, 0);
  EXPECT_EQ(read("copy/agsccscript.dll"), "32 bits");

  shell("rm copy/my.exe");
  pack("copy/my.ags", {.version = 3060114});
  EXPECT_THAT(into_vm(), FieldsAre(0, _, HasSubstr("warning[old-engine]: our VM needs")));
}

TEST_F(PlayingOnVm, WatchBuildsEachEditUntilTheGameEnds) {
  write_engine(
      R"(await() { for i in $(seq 600); do grep -q "$1" "$2" && return; sleep 0.05; done; exit 9; }
    bundle=game/.ccs-play/ccscript/scripts.dat
    cp $bundle first
    echo oops >game/Tween.asc
    await 'as they were' "$CAPTURED/out"
    cmp $bundle first || exit 8
    echo 'void edited() {}' >game/Tween.asc
    await edited $bundle
    exit 7)");
  EXPECT_THAT(play_vm("--watch"), FieldsAre(7, EndsWith("3 up to date\n1 compiled, 0 failed\n"),
                                            HasSubstr("syntax-error")));
  EXPECT_TRUE(bundle_in("game/.ccs-play").reloads);
  EXPECT_THAT(play("--watch"), fails(2, "add --vm"));
  EXPECT_THAT(play_vm("--watch --coverage out"), fails(2, "leave out --watch"));
}

TEST_F(PlayingOnVm, OnlyDebugPlaysThePluginThatListens) {
  write("plugins/linux-x86_64/debug/libagsccscript.so", "listens");
  write("plugins/linux-aarch64/debug/libagsccscript.so", "listens");
  write_engine(
      R"(echo "$(cat game/.ccs-play/libagsccscript.so)/$CCS_PLUGIN_CONNECTION/$CCS_PLUGIN_WAITS")");
  EXPECT_THAT(play_vm("--debug").out, EndsWith("listens/game/\n"));
  EXPECT_THAT(play_vm("--debug --connection mine").out, EndsWith("listens/mine/\n"));
  EXPECT_THAT(play_vm().out, EndsWith("linux//\n"));
  EXPECT_THAT(play("--debug"), fails(2, "add --vm"));
}

TEST_F(PlayingOnVm, TheProfileAndTheCoverageAreWrittenWhenTheGameEnds) {
  write("game/Tween.asc", "int n;\nvoid ease() {\n  n++;\n}\nvoid never() {\n  n--;\n}\n");
  Profile profile;
  profile.total = Profile::Time(5'000'000);
  profile.sites = {{{0, "ease", "Tween.asc", 2}, false, 3, profile.total, profile.total},
                   {{1, "ease", "Tween.asc", 3}, true, 3, profile.total}};
  profile.chains.push_back({0, 0, profile.total});
  write("measured", encode_profile(profile));
  // Ctrl-C reaches both programs.
  write_engine("kill -INT $PPID; cp measured \"$CCS_PLUGIN_PROFILE\"; exit 7");
  EXPECT_THAT(
      play_vm("--profile --coverage lines.info"),
      FieldsAre(7, _, AllOf(HasSubstr("3  ease (Tween.asc:2)"), HasSubstr("game/room7.asc"))));
  EXPECT_THAT(read("lines.info"), AllOf(HasSubstr("SF:game/Tween.asc\n"), HasSubstr("DA:3,3\n"),
                                        HasSubstr("DA:6,0\n")));

  write_engine("exit 7");
  EXPECT_THAT(play_vm("--profile"),
              FieldsAre(2, _, HasSubstr("the game has left no measurements")));
  EXPECT_THAT(play_vm("--coverage game/Tween.asc"), fails(2, "Tween.asc"));
  EXPECT_THAT(play("--profile"), fails(2, "add --vm"));
}

}  // namespace
}  // namespace ccs::test
