// No command replaces a save with a worse one, or gives a module the state of another.
#include <fmt/core.h>

#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using testing::_;
using testing::AllOf;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Not;

class KeepingSaves : public CommandTest {
 protected:
  // The command must end with the status, give the reason, and leave the file `s` as it was.
  void expect_refusal(const std::string& command, int status, const std::string& reason) const {
    const std::string before = read("s");
    EXPECT_THAT(shell(command),
                FieldsAre(status, _, AllOf(HasSubstr("error[not-saved]"), HasSubstr(reason))))
        << command;
    EXPECT_EQ(read("s"), before) << command;
  }

  // Runs the steps once the command has printed a line. They may read more, and signal $job.
  static std::string while_running(std::string_view command, std::string_view steps) {
    return fmt::format(
        "rm -f pipe; mkfifo pipe; env --default-signal=INT {} >pipe & job=$!; "
        "{{ read -r line; {}; cat >/dev/null; }} <pipe; wait $job",
        command, steps);
  }

  void write_entry(std::string_view update, std::string_view globals = "int gold = 5;") const {
    write("g/Scripts/a.asc",
          fmt::format("[runtime] {} void Update(ScriptContext* c) {{ {} }}", globals, update));
  }
};

TEST_F(KeepingSaves, RunRefusesToWriteOverWhatItCouldNotRestore) {
  write("game.asc", "int gold = 5;");
  shell("ccs run --save s game.asc; ln -s s soft; ln s hard");
  write("game.asc", R"(int coins; export coins; void main() { Display("ran"); })");
  for (const std::string name : {"s", "./s", "\"$PWD/s\"", "soft", "hard"}) {
    expect_refusal("ccs run --restore s game.asc --save " + name, 2, "under a new name");
  }
  expect_refusal("cat s | ccs run --restore /dev/stdin --save s game.asc", 2, "would lose");
  EXPECT_EQ(shell("ccs run --restore s --save s game.asc").out, "");
  EXPECT_THAT(shell("ccs run --restore s --save t game.asc && ccs run --restore t game.asc"),
              FieldsAre(0, "ran\nran\n", HasSubstr("state-dropped")));
  EXPECT_EQ(shell("ccs run --restore s --save s --rename gold=coins game.asc"), printed("ran\n"));
}

TEST_F(KeepingSaves, RunSavesNothingAfterACallWasCutShort) {
  write("game.asc", "int gold = 5;");
  shell("ccs run --save s game.asc");
  const std::string run = "ccs run --restore s --save s game.asc";
  write("game.asc", R"(int gold; void on_restore() { AbortGame("no"); })");
  expect_refusal(run, 3, "the restore has ended with an error");
  write("game.asc", R"(int gold; void main() { while (true) Display("%d", ++gold); })");
  expect_refusal(run + " --time-limit 0.01", 3, "time-limit");
  expect_refusal(while_running(run, "kill -INT $job"), 3, "interrupted");
  expect_refusal(while_running(run, "kill -TERM $job"), 3, "interrupted");
}

TEST_F(KeepingSaves, TheDataOfAnotherHostIsALoss) {
  write("g/Scripts/a.asc", "[runtime]");
  write("game.asc", "void main() {}");
  shell("ccs host g --save s");
  expect_refusal("ccs run --restore s --save s game.asc", 2, "the program that wrote the save");
}

TEST_F(KeepingSaves, RunKeepsTheListenersOfAPackagesEvents) {
  write("game.asc", R"(Terrain* land;
    void Told(TerrainFlooded* event) { Wait(2); Display("flooded"); }
    void game_start() {
      TerrainFlooded.Listen(Told);
      land = Terrain.Generate(Noise.Create(11, 3), 60, 12);
      land.Flood(2);
    }
    void repeatedly_execute() { Wait(3); })");
  for (int first = 0; first < 7; ++first) {
    EXPECT_EQ(shell(fmt::format("{0} --frames {1} --save s && {0} --frames 12 --restore s",
                                "ccs run --package terrain game.asc", first)),
              printed("flooded\n"))
        << first;
  }
}

TEST_F(KeepingSaves, NoOtherOutputReplacesASave) {
  write_entry("");
  write("game.asc", "void main() {}");
  write("s", "precious");
  for (const std::string command :
       {"ccs host g --self-test ./s", "ccs run game.asc --profile-out ./s"}) {
    EXPECT_THAT(shell(command + " --restore s"), fails(2, "output-is-input"));
    EXPECT_THAT(shell(command + " --save s"), fails(2, "another output"));
  }
  EXPECT_EQ(read("s"), "precious");
}

TEST_F(KeepingSaves, HostKeepsASaveThatHasMoreThanItsEntries) {
  write_entry("");
  shell("ccs host g --save s");
  for (const char* broken : {"[runtime] int coins;", "[runtime] int gold; oops",
                             "[runtime.depends required=\"absent\"] int gold;"}) {
    write("g/Scripts/a.asc", broken);
    expect_refusal("ccs host g --restore s --save ./s", 2, "would lose");
  }
  expect_refusal("ccs host g --save s", 1, "'a' is blocked");
  write("g/Scripts/a.asc", "[runtime] oops");
  expect_refusal("ccs host g --save s", 1, "'a' did not load");
  EXPECT_THAT(shell("ccs host g --save t; ccs inspect t"),
              FieldsAre(0, _, Not(HasSubstr("not-saved"))));
}

TEST_F(KeepingSaves, HostSavesNothingAfterACallWasCutShort) {
  write_entry("");
  shell("ccs host g --save s");
  const std::string host = "ccs host g --restore s --save s";
  write_entry(R"(gold--; AbortGame("no");)");
  expect_refusal(host, 3, "'a' has stopped with an error");
  EXPECT_EQ(shell("ccs host g --save t; test -e t").status, 1);
  write_entry("", R"(int gold; void on_restore() { AbortGame("no"); })");
  expect_refusal(host, 3, "the restore has ended with an error");
  write_entry(R"(while (true) Display("%d", ++gold);)");
  expect_refusal(host + " --time-limit 0.01", 3, "time-limit");
  expect_refusal(while_running(host, "kill -TERM $job"), 3, "the run was interrupted");
  expect_refusal(while_running(host + " --watch", "kill -INT $job"), 3, "the run was interrupted");
}

TEST_F(KeepingSaves, ASignalThatEndsWatchingLetsTheFrameFinishAndSaves) {
  write_entry(R"(Display("%d", gold); gold = 7;)",
              R"(int gold; void OnDestroy(ScriptContext* c) { Log("end"); })");
  for (const std::string signal : {"INT", "TERM"}) {
    write("s", "old");
    EXPECT_THAT(shell(while_running("ccs host g --watch --save s", "kill -" + signal + " $job")),
                FieldsAre(0, "", HasSubstr("end")));
    EXPECT_EQ(shell("ccs host g --restore s").out, "7\n");
  }
}

TEST_F(KeepingSaves, WhatAReloadHasLostKeepsTheOldSaveAndTheNewState) {
  write_entry(R"(Display("old");)");
  shell("ccs host g --save s");
  write("new.asc", R"([runtime] int coins = 9; void Update(ScriptContext* c) { Display("new"); })");
  write("s.1", "precious");
  expect_refusal(while_running("ccs host g --watch --restore s --save s",
                               "mv new.asc g/Scripts/a.asc; grep -q new; kill -INT $job"),
                 2, "the new state is in 's.2'");
  EXPECT_EQ(read("s.1"), "precious");
  EXPECT_THAT(shell("ccs inspect s.2").out, HasSubstr("int coins = 9"));
}

TEST_F(KeepingSaves, StateThatHasComeBackWhileWatchingIsSavedInPlace) {
  write("whole.asc", R"([runtime] int gold; void Start(ScriptContext* c) { gold = 500; }
                        void Update(ScriptContext* c) { Display("whole %d", gold); })");
  write("half.asc", R"([runtime] void Update(ScriptContext* c) { Display("half"); })");
  shell("mkdir -p g/Scripts; cp whole.asc g/Scripts/a.asc; ccs host g --save s");
  EXPECT_THAT(shell(while_running("ccs host g --watch --restore s --save s",
                                  "mv half.asc g/Scripts/a.asc; grep -q half; "
                                  "mv whole.asc g/Scripts/a.asc; grep -q whole; kill -INT $job")),
              FieldsAre(0, testing::_, HasSubstr("kept aside")));
  EXPECT_EQ(shell("ccs host g --restore s; ls s*").out, "whole 500\ns\n");
}

TEST_F(KeepingSaves, AFoldersScriptInCapitalsTakesOverFromItsFormerId) {
  const std::string code = R"(int gold; void Update(ScriptContext* c) { Display("%d", ++gold); })";
  write("g/Scripts/shop/Script.asc", R"([runtime id="shop.Script"] )" + code);
  shell("ccs host g --save s");
  write("g/Scripts/shop/Script.asc", "[runtime] " + code);
  EXPECT_EQ(shell("ccs host g -Werror --restore s"), printed("2\n"));
}

class MatchingFiles : public CommandTest {
 protected:
  void write_room(const std::string& path, int number) const {
    write(path, fmt::format(R"(int x; void game_start() {{ x = {0}; }}
                               void on_restore() {{ Display("{0} has %d", x); }})",
                            number));
  }

  MatchingFiles() {
    write_room("town/room.asc", 1);
    write_room("cave/room.asc", 2);
    write_room("wood/room.asc", 3);
    write("main.asc", "int n; export n;");
    shell("ccs run --save s main.asc town/room.asc cave/room.asc");
  }
};

TEST_F(MatchingFiles, PathsCountFromTheFolderOfTheRunThatSaved) {
  shell("cd town && ccs run room.asc ../cave/room.asc --save ../t");
  EXPECT_EQ(shell("cd cave && ccs run room.asc ../town/room.asc --restore ../t"),
            printed("2 has 2\n1 has 1\n"));
  EXPECT_EQ(shell("mkdir v2 && cp -r town cave v2 && cd v2/town && ccs run room.asc "
                  "../cave/room.asc --restore ../../t"),
            printed("1 has 1\n2 has 2\n"));
  write_room("hill/room.asc", 3);
  EXPECT_THAT(shell("cd hill && ccs run room.asc ../cave/room.asc --restore ../t").err,
              HasSubstr("ambiguous-module"));
}

TEST_F(MatchingFiles, PathsMayBeSpeltDifferentlyOrMoveTogether) {
  shell("mkdir v2; cp -r town cave wood v2; ln -s cave link; ccs compile town/room.asc");
  for (const std::string files :
       {"./cave/room.asc ./town/room.asc", "\"$PWD/cave/room.asc\" cave/../town/room.asc",
        "link/room.asc town/room.o", "v2/cave/room.asc v2/town/room.asc"}) {
    EXPECT_EQ(shell("ccs run --restore s main.asc " + files), printed("2 has 2\n1 has 1\n"));
  }
  EXPECT_EQ(shell("ccs run --restore s main.asc v2/*/room.asc"),
            printed("2 has 2\n1 has 1\n3 has 0\n"));
  EXPECT_EQ(
      shell("cd cave && ccs run --restore ../s ../main.asc ../cave/room.asc ../town/room.asc"),
      printed("2 has 2\n1 has 1\n"));
}

TEST_F(MatchingFiles, AMoveMayGiveOneFileThePathOfAnother) {
  write_room("town/town/room.asc", 4);
  EXPECT_EQ(shell("cd town && ccs run --save ../s room.asc town/room.asc && cd .. && "
                  "ccs run --restore s town/room.asc town/town/room.asc"),
            printed("1 has 1\n4 has 4\n"));
}

TEST_F(MatchingFiles, AnAmbiguousMatchIsRefusedUntilItIsNamed) {
  const std::string run = "ccs run --restore s main.asc a/room.asc b/room.asc";
  shell("mv cave a; mv town b");
  EXPECT_THAT(shell(run), fails(2,
                                "s: error[ambiguous-module]: cannot tell whose state is whose: the "
                                "save has 'town/room.asc', 'cave/room.asc', and the run has "
                                "'a/room.asc', 'b/room.asc'\nnote: match each with --rename"));
  EXPECT_EQ(shell(run + " --rename town/room.asc=./b/room.asc --rename cave/room.asc=a/room.asc"),
            printed("2 has 2\n1 has 1\n"));
}

TEST_F(MatchingFiles, OneRoomDoesNotTakeOverTheStateOfAnother) {
  EXPECT_THAT(shell("ccs run --restore s main.asc town/room.asc wood/room.asc"),
              fails(2, "ambiguous-module"));
  shell("ccs run --save s main.asc town/room.asc");
  const std::string run = "ccs run --restore s main.asc wood/room.asc";
  EXPECT_THAT(shell(run), fails(2, "ambiguous-module"));
  EXPECT_THAT(shell(run + " --rename town/room.asc=town/room.asc"),
              FieldsAre(0, "3 has 0\n", HasSubstr("state-dropped")));
  EXPECT_EQ(shell("mv town moved; ccs run --restore s main.asc moved/room.asc"),
            printed("1 has 1\n"));
}

}  // namespace
}  // namespace ccs::test
