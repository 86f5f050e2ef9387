// ccs host, and the examples of entries.
#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using testing::_;
using testing::AllOf;
using testing::FieldsAre;
using testing::HasSubstr;

class Host : public CommandTest {
 protected:
  Host() {
    write("game/Scripts/core/script.asc", R"([runtime name="The core" version="1.2.0"]
      int n;
      void Start(ScriptContext* ctx) { Wait(2); Display("start"); }
      void Update(ScriptContext* ctx) { Display("update %d", ++n); }
      void OnDestroy(ScriptContext* ctx) { Display("end"); })");
  }
};

TEST_F(Host, RunsFramesOrElseUntilAllHaveStarted) {
  EXPECT_EQ(shell("ccs host game --frames 3"), printed("start\nupdate 1\nupdate 2\nend\n"));
  EXPECT_EQ(shell("ccs host game/Scripts --frames 0"), printed("end\n"));
  EXPECT_EQ(shell("cd game/Scripts && ccs host ."), printed("start\nupdate 1\nend\n"));
}

TEST_F(Host, AddsTheRootsOfTheEnvironmentAndDataPaths) {
  write("mod/Scripts/x/y.asc", "[runtime] void Start(ScriptContext* c) { Log(\"%s\", c.Id); }");
  EXPECT_THAT(shell("CCS_SCRIPT_ROOTS=mod ccs host game"),
              FieldsAre(0, _, testing::MatchesRegex(R"(\[[0-9.]+\] mod/Scripts/x/y.asc:1: x.y.)")));
  EXPECT_THAT(shell("ccs host game --data mod"), FieldsAre(0, _, ""));
}

TEST_F(Host, RunsTheOthersBesideABrokenEntry) {
  write("game/Scripts/bad.asc", "[runtime]\noops");
  EXPECT_THAT(shell("ccs host game"), FieldsAre(1, HasSubstr("update 1"), HasSubstr("bad.asc:2")));
  write("game/Scripts/bad.asc", "[runtime]\nvoid Start(ScriptContext* c) { AbortGame(\"no\"); }");
  EXPECT_THAT(shell("ccs host game"), FieldsAre(3, HasSubstr("update 1"), HasSubstr("bad.asc:2")));
}

TEST_F(Host, ListsAndValidatesWithoutRunning) {
  EXPECT_EQ(shell("ccs host game --validate"), printed("1 valid, 0 with problems\n"));
  write("game/Scripts/app.asc", "[runtime.depends required=\"core>=2\"]");
  EXPECT_THAT(shell("ccs host game --validate"),
              FieldsAre(1, "1 valid, 1 with problems\n", HasSubstr("too old")));
  EXPECT_THAT(shell("ccs host game --list"),
              FieldsAre(0,
                        AllOf(HasSubstr("app   0.0.0     runtime   Blocked"),
                              HasSubstr("  required core>=2: TooOld\n"),
                              HasSubstr("Loaded    The core  (game/Scripts/core/script.asc)\n")),
                        _));
}

TEST_F(Host, OnlyValidatesIfTheEnvironmentSaysSo) {
  EXPECT_EQ(shell("CCS_SCRIPT_VALIDATE_ONLY=1 ccs host game --watch"),
            printed("1 valid, 0 with problems\n"));
  EXPECT_THAT(shell("ccs export game -o out >log && CCS_SCRIPT_VALIDATE_ONLY=1 ccs-player out"),
              fails(0, "warning[validate-only]"));
  write("game/Scripts/bad.asc", "[runtime] oops");
  EXPECT_EQ(shell("CCS_SCRIPT_VALIDATE_ONLY=1 ccs host game").status, 1);
}

TEST_F(Host, NeitherValidatesNorExportsWithoutAnEntryWhoseTagIsLost) {
  write("game/Scripts/a.asc", "<<<<<<< HEAD\n[runtime]\n=======\n>>>>>>> other\n");
  EXPECT_THAT(shell("ccs host game --validate"),
              FieldsAre(1, "1 valid, 1 with problems\n", HasSubstr("a.asc:2")));
  EXPECT_THAT(shell("ccs export game -o out"), fails(1, "a.asc:2: error[invalid-metadata]"));
}

TEST_F(Host, EndsWhenAPauseHoldsUpTheStart) {
  write("game/Scripts/a.asc", "[runtime] void Awake(ScriptContext* c) { Runtime.Pause(); }");
  EXPECT_EQ(shell("ccs host game"), printed("end\n"));
}

TEST_F(Host, OpensTheSavesAndExportsOfTheFirstRelease) {
  const Ended rest = printed(
      "heard 1, number 1\nRex has had meal 1 of 1\nheard 2, number 2\nStart ends at 5 with 500\n"
      "Rex has had meal 2 of 2\nheard 3, number 3\nRex has had meal 3 of 3\n");
  const std::string folder = R"(cd "$SOURCE/tests/framework/entries/released" && )";
  EXPECT_EQ(shell(folder + "ccs host game --restore frame2.sav --frames 6 -Werror"), rest);
  EXPECT_EQ(shell(folder + "ccs-player export --frames 8"), rest);
}

TEST_F(Host, RecordsASelfTest) {
  const auto self_test = [&](const std::string& root) {
    const int status = shell("ccs host " + root + " --self-test result.json").status;
    return std::to_string(status) + read("result.json");
  };
  EXPECT_EQ(self_test("game"),
            "0{\"status\":\"ok\",\"stage\":\"done\",\"message\":\"entries checked: 1\"}\n");
  EXPECT_THAT(self_test("nowhere"), HasSubstr(R"(2{"status":"failed","stage":"discovery")"));
  write("game/Scripts/bad.asc", "[runtime] oops");
  EXPECT_THAT(self_test("game"),
              HasSubstr(R"(1{"status":"failed","stage":"compile","message":"game/)"));
  write("game/Scripts/bad.asc",
        R"([runtime] void Awake(ScriptContext* c) { AbortGame("a \"b\""); })");
  EXPECT_THAT(self_test("game"), AllOf(HasSubstr(R"("stage":"start")"), HasSubstr(R"(a \"b\")")));
}

TEST_F(Host, OffersEventsAndGameObjectsToScriptsAlone) {
  write("solo/Scripts/rat.asc", R"([executor class="Rat"] managed struct Rat { int n; };
    void OnMessage(this Rat*, ScriptMessage* m, ScriptContext* c) { Display(c.Object.Name); })");
  write("solo/Scripts/a.asc", R"([runtime]
    void Show(Event* e) { Display(e.EventName); }
    void Start(ScriptContext* c) {
      Signal.Listen(Show); Door.Listen(Show);
      Signal.Create().Fire();
      Door* door = Door.Create(); door.Who = "me"; door.FireImmediate();
      Display("%d", (GameObject.Create("Marker", "m", 3, 4).Interface as GameMarker).Y);
      Display("%d", GameObject.Find("World").Destroy());
      Message.Send(c, GameObject.Create("rat", "Remy").Address, "squeak");
    })");
  EXPECT_EQ(shell("ccs host solo --event 'Door(int Room, String Who)'"),
            printed("Door\n4\n0\nSignal\nRemy\n"));
  EXPECT_THAT(shell("ccs host solo --event 'Door(long Room)'"), fails(2, "--event"));
}

TEST_F(Host, KeepsItsNamesFromPlainScripts) {
  write("a.asc", "int Log, Message, Event, Runtime; int main() { return Log + 5; }");
  EXPECT_EQ(shell("ccs run a.asc").status, 5);
}

TEST_F(Host, SavesAndRestores) {
  EXPECT_EQ(shell("ccs host game --frames 1 --save s"), printed("end\n"));
  EXPECT_EQ(shell("ccs host game --frames 1 --restore s --save s"),
            printed("start\nupdate 1\nend\n"));
  EXPECT_EQ(shell("ccs host game --frames 1 --restore s"), printed("update 2\nend\n"));
}

TEST_F(Host, TreatsWhatARestoreLosesAsRunDoes) {
  shell("ccs host game --frames 0 --save s");
  write("game/Scripts/core/script.asc", "[runtime]");
  EXPECT_THAT(shell("ccs host game --restore s"), fails(0, "warning["));
  EXPECT_THAT(shell("ccs host game --restore s -Werror"), fails(2, "s: error[restore-declined]"));
  write("s", "junk");
  EXPECT_THAT(shell("ccs host game --restore s"), fails(2, "s: error[not-a-save]"));
}

TEST_F(Host, OverwritesNoSource) {
  write("api.sh", "precious");
  for (const std::string path : {"game/Scripts/core/script.asc", "api.sh"}) {
    const std::string before = read(path);
    for (const char* option : {" --save ./", " --self-test ./"}) {
      EXPECT_THAT(shell("ccs host game --api-header api.sh" + (option + path)),
                  fails(2, "output-is-input"));
    }
    EXPECT_EQ(read(path), before);
  }
}

// The pipe closes once the new code has spoken, which ends the command.
TEST_F(Host, ReloadsWhatIsSavedWhileItWatches) {
  write("new.asc",
        "[runtime] int n; void Update(ScriptContext* c) { Display(\"new %d %d\", n > 0, "
        "c.Generation); }");
  EXPECT_THAT(shell("ccs host game --watch --frames 4000 | "
                    "{ read -r start; read -r update; mv new.asc game/Scripts/core/script.asc; "
                    "grep -m1 new; }"),
              FieldsAre(0, "new 1 2\n", HasSubstr("reloaded 'core', generation 2")));
}

TEST_F(Host, RenamesWhileItWatches) {
  write("new.asc",
        R"([runtime] int m; void Update(ScriptContext* c) { Display("new %d", m > 0); })");
  EXPECT_THAT(shell("ccs host game --watch --rename n=m --frames 4000 | "
                    "{ read -r start; read -r update; mv new.asc game/Scripts/core/script.asc; "
                    "grep -m1 new; }"),
              FieldsAre(0, "new 1\n", _));
  EXPECT_THAT(shell("ccs host game --rename n=m"), fails(2, "needs --restore or --watch"));
}

TEST_F(Host, PlaysTheExampleGame) {
  EXPECT_EQ(shell(R"(ccs host "$SOURCE/examples/quest" --frames 40)"),
            printed("hero enters the cellar.\n"
                    "  Quest 1: Rid the cellar of rats (+10, so 10 gold)\n"
                    "  quest_log says: Well done!\n"
                    "The hero retires with 10 gold.\n"));
}

#ifdef CCS_HAS_LUA_BRIDGE
TEST_F(Host, PassesAnEventBetweenThreeLanguages) {
  EXPECT_EQ(shell("lua_bridge"), printed("AGS Script gets ball 1 from Lua\n"
                                         "C++ gets ball 2 from AGS Script\n"
                                         "Lua gets ball 3 from C++\n"
                                         "AGS Script gets ball 4 from Lua\n"
                                         "C++ gets ball 5 from AGS Script\n"
                                         "Lua gets ball 6 from C++\n"));
}
#endif

}  // namespace
}  // namespace ccs::test
