// Very large and very deep scripts, on a small stack and in a small address space.
#include <fmt/core.h>

#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

class InLittleRoom : public CommandTest {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer needs far more of both";
#endif
  }

  // `a` starts as 0, which the compiler cannot know, and is displayed at the end.
  Ended run_body(const std::string& body, const std::string& declarations = "",
                 std::string_view options = "") const {
    write("a.asc", fmt::format("int zero; {}\nvoid game_start() {{ int a = zero;\n{}\n"
                               "Display(\"%d\", a); }}",
                               declarations, body));
    return shell(fmt::format("ulimit -s 1024 && ulimit -v 4000000 && ccs run {} a.asc", options));
  }

  // `contents` goes into the <Game> of a project.
  Ended build_game(const std::string& contents) const {
    write("api.sh", "#define function int\nmanaged struct Dialog { int id; };");
    write("Game.agf", "<AGSEditorDocument EditorVersion=\"3.6.1.0\"><Game>" + contents +
                          "</Game></AGSEditorDocument>");
    return shell("ulimit -v 1000000 && ccs build --api-header api.sh -o out Game.agf");
  }

  static std::string dialog(const std::string& lines) {
    return "<Dialogs><Dialog><ID>0</ID><Script>@S\n" + lines + "</Script></Dialog></Dialogs>";
  }

  // The pattern for each i from 1, with {0} as i and {1} as i - 1.
  static std::string times(int count, std::string_view pattern) {
    std::string text;
    for (int i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(pattern), i, i - 1);
    return text;
  }
};

TEST_F(InLittleRoom, LargeScriptsRun) {
  EXPECT_EQ(run_body("a = f50000();", "int f0() { return 0; }" +
                                          times(50'000, "int f{0}() {{ return f{1}() + 1; }}\n")),
            printed("50000\n"));
  EXPECT_EQ(run_body(times(200'000, "a++;\n")), printed("200000\n"));
  EXPECT_EQ(run_body("a = 1" + times(100'000, " + zero") + ";"), printed("1\n"));
  EXPECT_EQ(run_body("if (a) a++;" + times(500, "else if (a + 500 == {0}) a = {0};\n")),
            printed("500\n"));
}

TEST_F(InLittleRoom, DeepScriptsRunOrAreRefused) {
  const auto nested = [&](int depth, const char* open, const char* core, const char* close) {
    return times(depth, open) + core + times(depth, close);
  };
  EXPECT_EQ(run_body(nested(495, "if (!a) {{", "a++;", "}}")), printed("1\n"));
  EXPECT_EQ(run_body(nested(200, "while (!a) {{", "a++;", "}}")), printed("1\n"));
  EXPECT_EQ(run_body("a = " + nested(495, "f(", "a", ")") + ";", "int f(int n) { return n + 1; }"),
            printed("495\n"));
  EXPECT_EQ(run_body("a = " + nested(100'000, "(", "1", ")") + ";"), printed("1\n"));
  EXPECT_THAT(run_body(nested(100'000, "{{", "", "}}")), fails(1, "[nesting-too-deep]"));
}

TEST_F(InLittleRoom, TheDeepestTypesThatCompileAlsoLink) {
  for (const char* pattern : {"struct S{0} {{ S{1} inner; }};", "struct S{0} extends S{1} {{}};"}) {
    EXPECT_EQ(run_body("Box* box = new Box; a = box.size;",
                       "struct S0 { String name; };" + times(495, pattern) +
                           "managed struct Box { int size; S495 deepest; };"),
              printed("0\n"));
  }
}

TEST_F(InLittleRoom, TheDefaultLimitsAreAmple) {
  EXPECT_EQ(run_body("int cells[10240]; cells[a] = depth(10000); a = cells[0];",
                     "int depth(int n) { return n ? depth(n - 1) + 1 : 0; }"),
            printed("10000\n"));
  EXPECT_EQ(run_body("for (; a < 20000000; a++) { Ring* ring = new Ring; ring.next = ring; }",
                     "managed struct Ring { Ring* next; };"),
            printed("20000000\n"));
}

TEST_F(InLittleRoom, TheGreatestMemoryLimitFits) {
  EXPECT_EQ(
      run_body("char bytes[] = new char[1000000000]; a = bytes.Length;", "", "--memory-limit 1024"),
      printed("1000000000\n"));
}

TEST_F(InLittleRoom, AFormatOfManyLongTextsKeepsTheTimeLimit) {
  write("a.asc",
        fmt::format(R"(
    void measure(const string text) {{ String.Format("{}"{}); }}
    void game_start() {{ measure("{}"); }})",
                    times(20'000, "%.0s"), times(20'000, ", text"), std::string(20 << 20, 'x')));
  EXPECT_THAT(shell("ccs run --engine reference --time-limit 0.2 a.asc"), fails(3, "[time-limit]"));
}

TEST_F(InLittleRoom, OnlySoManyLoopsOfAFunctionAreCompiledApart) {
  write_script("a.asc", "int a;" + times(100, "for (int i = 0; i < 3000; i++) a += i; Wait(1);"));
  const Ended ended = shell(
      "ccs run --perf-map a.asc & wait $! && touch /tmp/perf-$!.map && "
      "grep -c 'from a loop' /tmp/perf-$!.map; rm /tmp/perf-$!.map");
  EXPECT_THAT(ended.out, testing::AnyOf("32\n", "0\n")) << "0 is for a build without the JIT";
}

TEST_F(InLittleRoom, AProjectCannotMultiplyItsWork) {
  const auto script = [](const std::string& name) {
    return "<Pair><Script><FileName>" + name + "</FileName></Script></Pair>";
  };
  EXPECT_THAT(build_game("<Scripts>" + times(200'000, script("a.asc")) + "</Scripts>").err,
              testing::HasSubstr("[project-too-large]"));
  EXPECT_THAT(build_game("<Scripts>" + script(times(600, "a/") + "b.asc") + "</Scripts>").err,
              testing::HasSubstr("a <FileName> that a file could have"));
  EXPECT_THAT(build_game("<Settings><DialogScriptNarrateFunction>" + std::string(1 << 20, 'x') +
                         "</DialogScriptNarrateFunction></Settings>" +
                         dialog(times(10'000, "narrator: a\n")))
                  .err,
              testing::HasSubstr("[source-too-large]"));
  const std::string complaints = build_game(dialog(times(2000, "wrong{0}\n"))).err;
  EXPECT_THAT(complaints, testing::HasSubstr("'wrong1000'"));
  EXPECT_THAT(complaints, testing::Not(testing::HasSubstr("'wrong1001'")));
}

TEST_F(InLittleRoom, AnEntryHasNoEndlessIdOrVersion) {
  for (const std::string field : {"id", "version"}) {
    write("Scripts/a.asc", "[runtime " + field + "=1" + times(128, ".0") + "]");
    EXPECT_THAT(shell("ccs host --frames 1 ."), fails(1, field + "' is longer than 256 bytes"));
  }
}

TEST_F(InLittleRoom, AManifestMayListAnyNumberOfObjects) {
  write("ccs-project.json", "{\"packages\": [" + times(400'000, "{{}},") + "{}]}");
  EXPECT_THAT(shell("mkdir Scripts && ccs host ."), fails(2, "'packages' must be a list of texts"));
}

}  // namespace
}  // namespace ccs::test
