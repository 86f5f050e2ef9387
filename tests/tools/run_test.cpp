// ccs run, link and disasm, and what all the commands share.
#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <sstream>

#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Calling = CommandTest;

TEST_F(Calling, HelpAndVersion) {
  EXPECT_THAT(shell("ccs --help"), FieldsAre(0, AllOf(HasSubstr("run"), HasSubstr("disasm")), ""));
  EXPECT_THAT(shell("ccs run -h"), FieldsAre(0, HasSubstr("--loop-limit N"), ""));
  EXPECT_THAT(shell("ccs --version"),
              FieldsAre(0, testing::MatchesRegex("ccs \\(ccscript\\) [0-9]+\\.[0-9.]+\n"), ""));
}

TEST_F(Calling, TheManualHasEveryOption) {
  const std::string manual =
      read_text(source_path("docs/commands.md")) + read_text(source_path("docs/projects.md")) +
      read_text(source_path("docs/games.md")) + read_text(source_path("docs/vm.md"));
  const Ended listed = shell(R"sh(
    { for c in $(ccs --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p'); do ccs $c --help; done
      ccs-player --help; agscc --help; } | sed -n 's/^  \(-[^ ]*\).*/\1/p' | tr , ' ')sh");
  std::istringstream options(listed.out);
  int count = 0;
  for (std::string option; options >> option; ++count) {
    EXPECT_TRUE(manual.find('`' + option) != std::string::npos) << option;
  }
  EXPECT_GT(count, 50);
}

TEST_F(Calling, ABadCallSaysWhatIsWrong) {
  write_script("a.asc", "");
  EXPECT_EQ(shell("ccs"),
            (Ended{2, "", "error[bad-call]: no command was given\nnote: see 'ccs --help'\n"}));
  const auto cases = std::to_array<std::pair<const char*, const char*>>({
      {"rnu a.asc", "there is no command 'rnu'; did you mean 'run'?"},
      {"run", "FILE is required"},
      {"run --engin=reference a.asc", "there is no option '--engin'; did you mean '--engine'?"},
      {"run --engine turbo a.asc",
       "--engine takes tiered, jit, interpreter or reference, not 'turbo'"},
      {"run --ags 5 a.asc", "--ags takes 3 or 4, not '5'"},
      {"run --loop-limit -1 a.asc", "from 0 to 4294967295, not '-1'"},
      {"run --loop-limit 4294967296 a.asc", "from 0 to 4294967295, not '4294967296'"},
      {"run --time-limit 5s a.asc", "such as 5 or 0.25, not '5s'"},
      {"run --time-limit -1 a.asc", "such as 5 or 0.25, not '-1'"},
      {"run --time-limit nan a.asc", "such as 5 or 0.25, not 'nan'"},
      {"run --loop-limit 10k a.asc", "from 0 to 4294967295, not '10k'"},
      {"run --memory-limit 0 a.asc", "from 1 to 1024, not '0'"},
      {"run --memory-limit 1025 a.asc", "from 1 to 1024, not '1025'"},
      {"run -D 9lives a.asc", "'9lives' is not a name"},
      {"run -Wall a.asc", "the compiler has no warning 'all'"},
      {"run -Wno-unused-varaible a.asc", "did you mean 'unused-variable'?"},
      {"run --ags 3 --api-level v400 a.asc", "AGS 3 has no API level 'v400'; its levels are v321"},
      {"run --right-to-left a.asc", "--right-to-left needs --ags 3"},
      {"--ags 3 run a.asc", "'--ags' must come after 'run'"},
      {"run --api-header '' a.asc", "the value of --api-header is empty"},
      {"compile a.ash", "a header has no object of its own"},
      {"compile a.asc b.asc", "'b.asc' is one argument too many"},
  });
  for (const auto& [arguments, message] : cases) {
    EXPECT_THAT(shell(fmt::format("ccs {}", arguments)), fails(2, message)) << arguments;
  }
}

TEST_F(Calling, AnUnreadableFileIsNamed) {
  EXPECT_THAT(shell("ccs run lost.asc"),
              fails(2, "lost.asc: error[unreadable-file]: cannot read the file: No such file"));
  EXPECT_THAT(shell("mkdir d.asc && ccs run d.asc"), fails(2, "d.asc: error[unreadable-file]"));
  write("cut.o", "SCOM\x5F");
  EXPECT_THAT(shell("ccs disasm cut.o"), fails(2, "cut.o: error[truncated-object]"));
  write("Game.agf", "<AGSEditorDocument/>");
  EXPECT_THAT(shell("ccs run Game.agf"), fails(2, "Game.agf:1: error[damaged-project]"));
}

// AddressSanitizer cannot start under a limit on memory.
#ifndef __SANITIZE_ADDRESS__
TEST_F(Calling, RunningOutOfMemoryIsAnError) {
  EXPECT_THAT(shell("ulimit -v 60000 && head -c 100000000 /dev/zero | ccs disasm /dev/stdin"),
              fails(2, "error[command-failed]: out of memory"));
}
#endif

using Running = CommandTest;

TEST_F(Running, CallsEachGameStartAndThenMain) {
  write("a.asc",
        R"(int main() { Display("main"); return 42; } void game_start() { Display("a"); })");
  write_script("b.asc", R"(Display("b");)");
  for (const char* engine : {"tiered", "interpreter", "reference"}) {
    EXPECT_EQ(shell(fmt::format("ccs run --engine {} a.asc b.asc", engine)),
              (Ended{42, "a\nb\nmain\n"}));
  }
}

TEST_F(Running, WithoutAJitOnlyAskingForItIsAnError) {
  write_script("a.asc", R"(int n = 0; while (n < 5000) n++; Display("%d", n);)");
  EXPECT_EQ(shell("ccs_without_jit run a.asc"), printed("5000\n"));
  EXPECT_THAT(shell("ccs_without_jit run --engine jit a.asc"), fails(2, "error[no-jit]"));
  EXPECT_THAT(shell("ccs_without_jit disasm --native a.asc"), fails(2, "this build has none"));
}

TEST_F(Running, ShowsAndNamesNativeCode) {
  write_script("a.asc", R"(Display("a");)");
  if (shell("ccs run --engine jit a.asc").err.find("[no-jit]") != std::string::npos) GTEST_SKIP();
  EXPECT_THAT(shell("ccs disasm --native a.asc").out, testing::StartsWith("game_start: "));
  EXPECT_THAT(shell("ccs run --engine jit --perf-map a.asc & wait; "
                    "cat /tmp/perf-$!.map; rm /tmp/perf-$!.map")
                  .out,
              testing::ContainsRegex("\n[0-9a-f]+ [0-9a-f]+ game_start \\[a.asc]\n"));
}

TEST_F(Running, OnlyZeroFromMainIsSuccess) {
  write("a.asc", "int main() { return RESULT; }");
  EXPECT_EQ(shell("for r in 0 255 256 257 -1; do ccs run -DRESULT=$r a.asc; echo $?; done"),
            printed("0\n255\n255\n1\n255\n"));
}

TEST_F(Running, WarnsIfThereIsNothingToRun) {
  write("empty.asc", "");
  EXPECT_THAT(shell("ccs run empty.asc"), FieldsAre(0, "", HasSubstr("warning[nothing-to-run]")));
}

TEST_F(Running, AScriptBringsItsHeaderOnce) {
  write("lib.ash", "struct Pair { int a; }; import int Twice(int n);");
  write("lib.asc", "int Twice(int n) { Pair p; p.a = n; return 2 * p.a; }");
  write_script("game.asc", R"(Display("%d", Twice(4));)");
  EXPECT_EQ(shell("ccs run lib.asc game.asc"), printed("8\n"));
  EXPECT_EQ(shell("ccs run ./lib.ash lib.asc game.asc"), printed("8\n"));
  EXPECT_EQ(shell("ccs run lib.asc lib.ash game.asc"), printed("8\n"));
  EXPECT_THAT(shell("ccs run game.asc lib.asc"), fails(1, "game.asc:2:15: error["));
  EXPECT_EQ(shell("ccs compile --ags 3 lib.asc && ccs run lib.ash lib.o game.asc"), printed("8\n"));
}

TEST_F(Running, ReportsTheErrorsOfEveryFile) {
  write_script("a.asc", "  lost = 1;");
  write_script("b.asc", "  gone = 2;");
  const Ended ended = shell("ccs run a.asc b.asc");
  EXPECT_THAT(ended, fails(1, "\n    2 |   lost = 1;\n      |   ^~~~\n"));
  EXPECT_THAT(ended.err, AllOf(StartsWith("a.asc:2:3: error["), HasSubstr("b.asc:2:3: error[")));
}

TEST_F(Running, AScriptErrorFollowsTheOutputAndShowsTheStack) {
  write("lib/math.ash", "import int Share(int n);");
  write("lib/math.asc", "int Share(int n) {\n\n  return 12 / n;\n}");
  write_script("game.asc", R"(Display("%d", Share(4)); Share(0);)");
  EXPECT_THAT(shell("ccs run lib/math.asc game.asc 2>&1"),
              FieldsAre(3,
                        AllOf(StartsWith("3\nlib/math.asc:3: error["),
                              EndsWith("\n  in Share at lib/math.asc:3\n"
                                       "  in game_start at game.asc:2\n")),
                        ""));
}

TEST_F(Running, LoopsAreLimitedOnlyIfAsked) {
  write_script("a.asc", R"(int i; while (i < 200000) i++; Display("done");)");
  EXPECT_EQ(shell("ccs run a.asc"), printed("done\n"));
  EXPECT_THAT(shell("ccs run --loop-limit 1000 a.asc"), fails(3, "a.asc:2: error["));
}

TEST_F(Running, AnErrorInAHeaderOrAnObjectNamesTheSourceFile) {
  write("in/a.ash", "void Fail() { AbortGame(\"no\"); }");
  write_script("in/a.asc", "Fail();");
  EXPECT_THAT(shell("ccs run in/a.asc"),
              fails(3, "  in Fail at a.ash:1\n  in game_start at in/a.asc:2\n"));
  EXPECT_THAT(shell("ccs compile in/a.asc && ccs run in/a.o"),
              fails(3, "  in Fail at a.ash:1\n  in game_start at a.asc:2\n"));
}

TEST_F(Running, EngineSettings) {
  write_script("big.asc", R"(int a[] = new int[1000000]; Display("%d", a.Length);)");
  EXPECT_EQ(shell("ccs run --memory-limit 8 big.asc"), printed("1000000\n"));
  EXPECT_THAT(shell("ccs run --memory-limit 2 big.asc"), fails(3, "big.asc:2: error["));

  write_script("dice.asc", R"(Display("%d %d", Random(30000), Random(30000));)");
  EXPECT_EQ(shell("ccs run --seed 0 dice.asc"), shell("ccs run --seed 0 dice.asc"));
  EXPECT_NE(shell("ccs run --seed 0 dice.asc"), shell("ccs run --seed 1 dice.asc"));

  write_script("text.asc", R"(String s = "é"; Display("%d", s.Length);)");
  EXPECT_EQ(shell("ccs run text.asc && ccs run --bytes text.asc"), printed("1\n2\n"));
}

TEST_F(Running, CtrlCShowsWhereTheScriptWas) {
  write_script("a.asc", R"(while (true) Display("still here");)");
  // A background job ignores the signal unless told otherwise. Output shows that it has started.
  EXPECT_THAT(shell("mkfifo out; env --default-signal=INT ccs run a.asc >out & "
                    "{ read -r line; kill -INT $!; cat >/dev/null; } <out; wait $!"),
              fails(3, "a.asc:2: error[interrupted]"));
}

TEST_F(Running, NothingLiftsTheTimeLimit) {
  write("a.asc", "void noloopcheck game_start() {\n  while (true) {}\n}");
  EXPECT_THAT(shell("ccs run --time-limit 0.25 a.asc"),
              fails(3, "a.asc:2: error[time-limit]: the script has run past its time limit"));
}

TEST_F(Running, StopsWhenOutputCannotBeWritten) {
  write_script("forever.asc", R"(while (true) Display("more");)");
  EXPECT_EQ(shell("(ccs run forever.asc; echo $? >&2) | head -n 1"),
            (Ended{0, "more\n",
                   "error[unwritable-file]: cannot write to standard output: Broken pipe\n2\n"}));
  write_script("once.asc", R"(Display("once");)");
  EXPECT_THAT(shell("ccs run once.asc >/dev/full"), fails(2, "No space left on device"));
}

TEST_F(Running, DiagnosticsAsJson) {
  write_script("a \"b\".asc", R"(AbortGame("tab\t\"é\" \\");)");
  EXPECT_THAT(
      shell(R"(ccs run --diagnostics json 'a "b".asc')"),
      FieldsAre(3, "",
                AllOf(StartsWith(R"({"severity":"error","id":")"), HasSubstr(R"(tab\t\"é\" \\)"),
                      EndsWith(R"("file":"a \"b\".asc","line":2,"column":0,"length":0,"notes":[],)"
                               R"("stack":[{"function":"game_start","file":"a \"b\".asc",)"
                               R"("line":2,"omitted_callers":0}]})"
                               "\n"))));
  write_script("b.asc", "  lost = 1;");
  EXPECT_THAT(shell("ccs run b.asc --diagnostics=json"),
              fails(1, R"("file":"b.asc","line":2,"column":3,"length":4,)"));
  EXPECT_THAT(shell("ccs run --diagnostics json '\xE9.asc'"), fails(2, "\"file\":\"\uFFFD.asc\""));
  EXPECT_THAT(shell("ccs run --diagnostics json"), fails(2, R"("id":"bad-call")"));
}

TEST_F(Running, ColourOnlyOnATerminal) {
  const auto shown_with = [&](const std::string& environment) {
    return on_terminal(environment + " ccs run lost.asc 2>");
  };
  EXPECT_THAT(shown_with("TERM=xterm NO_COLOR="), StartsWith("\x1b[1mlost.asc"));
  EXPECT_THAT(shown_with("TERM=xterm NO_COLOR=1"), StartsWith("lost.asc: error"));
  EXPECT_THAT(shown_with("TERM=dumb NO_COLOR="), StartsWith("lost.asc: error"));
}

using Linking = CommandTest;

TEST_F(Linking, RunsNothingAndNamesEveryMissingImport) {
  write_script("a.asc", R"(Display("ran");)");
  EXPECT_EQ(shell("ccs link a.asc"), printed(""));
  EXPECT_THAT(shell("ccs link --map a.asc"),
              FieldsAre(0, AllOf(HasSubstr("a.asc"), HasSubstr("Display")), ""));

  write("b.asc", "import void Lost(); import int gone;\nvoid f() { Lost(); gone = 1; }");
  EXPECT_THAT(shell("ccs link b.asc"), AllOf(fails(2, "Lost"), fails(2, "gone")));
  EXPECT_THAT(shell("ccs run a.asc b.asc"), fails(2, "b.asc:2: error["));
}

using Disassembling = CommandTest;

TEST_F(Disassembling, ShowsSourceLinesAndNames) {
  write("in/a.asc", "int total;\nvoid Add(int amount) {\n  total += amount;\n}\n");
  const auto listing =
      FieldsAre(0,
                AllOf(HasSubstr("\nAdd:\n"), HasSubstr("; a:3: total += amount;\n"),
                      HasSubstr("; amount\n"), HasSubstr("; global total\n")),
                "");
  EXPECT_THAT(shell("ccs disasm in/a.asc"), listing);
  EXPECT_THAT(shell("ccs compile in/a.asc && ccs disasm in/a.o"), listing);
  EXPECT_THAT(shell("mv in/a.o moved && ccs disasm moved").out, HasSubstr("; a:3\n"));
  EXPECT_THAT(shell("ccs disasm --strip in/a.asc").out,
              AllOf(HasSubstr("; a global\n"), Not(HasSubstr("; amount"))));
}

TEST_F(Disassembling, ShowsWhatTheInterpreterRuns) {
  write("a.asc", "int Add(int a, int b) { return a + b; }");
  EXPECT_THAT(shell("ccs disasm --translated a.asc"),
              FieldsAre(0, AllOf(HasSubstr("Add"), Not(HasSubstr("LOADSPOFFS"))), ""));
  write("b.asc", "import int gone; int Get() { return gone; }");
  EXPECT_EQ(shell("ccs disasm b.asc").status, 0);
  EXPECT_THAT(shell("ccs disasm --translated b.asc"), fails(2, "[unresolved-import]"));
}

using Examples = CommandTest;

TEST_F(Examples, RunAsTheirFirstLinesSay) {
  EXPECT_EQ(shell(R"(cd "$SOURCE/examples" && LC_ALL=C ls *.asc */*.asc)"),
            printed("dungeon.asc\nhello.asc\nlighthouse/GlobalScript.asc\nlighthouse/Lamp.asc\n"
                    "modules/Backpack.asc\nmodules/Game.asc\n"
                    "testing/Purse.asc\ntesting/purse_test.asc\n"))
      << "A new example needs a test.";
  const auto run = [&](std::string_view example) {
    return shell(fmt::format(
        R"(cd "$SOURCE" && ccs run $(sed -n '1s|.*\./dev run ||p' examples/{}))", example));
  };
  EXPECT_EQ(shell(R"(ccs check -Werror "$SOURCE/examples/lighthouse")"),
            printed("0 errors, 0 warnings\n"));
  EXPECT_EQ(run("hello.asc"), printed("Hello, adventurer!\n"
                                      "Door 1 is locked.\n"
                                      "Door 2 is locked.\n"
                                      "Door 3 creaks open.\n"));
  EXPECT_EQ(run("dungeon.asc"), printed("Roger finds 3 gold in the cellar.\n"
                                        "Roger finds only dust in the crypt.\n"
                                        "Roger finds 40 gold in the vault.\n"
                                        "Roger climbs out with 43 gold.\n"));
  EXPECT_EQ(run("modules/Game.asc"), printed("You carry nothing.\n"
                                             "There is no room for the anvil.\n"
                                             "You carry: rope, lantern, rubber duck.\n"));
  EXPECT_EQ(shell(R"(ccs test "$SOURCE/examples/testing")").status, 0);
}

}  // namespace
}  // namespace ccs::test
