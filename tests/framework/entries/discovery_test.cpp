// Metadata, the search for entries, and the files that go into one.
#include <cstdlib>
#include <filesystem>

#include "support/os/paths.h"
#include "support/version.h"
#include "tests/framework/entries/host_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;

Manifest read(std::string_view text) { return read_manifest("Scripts/q/script.asc", text, "q"); }

std::string errors_in(std::string_view text) {
  std::string errors;
  for (const Diagnostic& error : read(text).errors) errors += to_text(error);
  return errors;
}

TEST(Metadata, HasDefaults) {
  const Manifest manifest = read("int a[2];");
  EXPECT_THAT((Lines{manifest.id, manifest.name, manifest.version, manifest.entry, manifest.block}),
              ElementsAre("q", "q", "0.0.0", "Scripts/q/script.asc", ""));
  EXPECT_TRUE(manifest.is_enabled);
}

TEST(Metadata, ReadsTheSameHoweverItIsSaved) {
  for (const char* text : {
           "[runtime name=\"Quest log\" version=\"1.2.0\" files=\"a.asc;b.asc\"]\n"
           "[runtime.depends required=\"core>=1.0.0\" optional=\"overlay\"]\n",
           "\xEF\xBB\xBF  [ runtime  name = \" Quest log \"\tversion=1.2.0, files=\" a.asc , "
           "b.asc; "
           "\" ] \r\n"
           "\t[runtime . depends required=\"core >= 1.0.0\" , optional='overlay']\r\n",
           "[SCRIPT Name=\"Quest log\" version=\"1.2.0\" files=a.asc files=b.asc]\r"
           "[script.depends required=\"core>=1.0.0\" optional=\"overlay\"]",
           "// [runtime name=\"Quest log\" version=\"1.2.0\" files=\"a.asc;b.asc\"]\r\n"
           "/* [runtime.depends required=\"core>=1.0.0\" optional=\"overlay\"] */ int a;",
           "int a; [runtime name=\"Quest log\" version=\"1.2.0\" files=\"a.asc;b.asc\"] // [x]\n"
           "[runtime.depends required=\"core>=1.0.0\" optional=\"overlay\"]\n"
           "// [runtime.depends required=\"commented.out\"]\n",
       }) {
    for (const Manifest& manifest : {read(text), read(read(text).block)}) {
      EXPECT_EQ(errors_in(text), "") << text;
      EXPECT_EQ(manifest.name + manifest.version, "Quest log1.2.0") << text;
      EXPECT_THAT(manifest.files, ElementsAre("Scripts/q/a.asc", "Scripts/q/b.asc")) << text;
      EXPECT_THAT(manifest.dependencies, ElementsAre(FieldsAre("core", ">=1.0.0", true, 2),
                                                     FieldsAre("overlay", "", false, 2)))
          << text;
    }
  }
}

TEST(Metadata, IsNotFoundInCodeOrProse) {
  for (const char* text :
       {"// [script] is how it starts\n", "void f() { a;\n[runtime]; }",
        "String s = \";[runtime]\";", "int a;\n// [runtime]\n", "#define A ;[b]\n"}) {
    EXPECT_EQ(read(text).block, "") << text;
  }
}

TEST(Metadata, NamesWhatIsWrong) {
  EXPECT_THAT(
      errors_in("\n[runtime verison=\"1\"]"),
      AllOf(has("script.asc:2: error[unknown-field]"), has("'verison'"), has("mean 'version'")));
  EXPECT_THAT(errors_in("[runtime required=\"a\"]"), has("belongs in [runtime.depends]"));
  EXPECT_THAT(errors_in("[runtme]"), AllOf(has("[invalid-metadata]"), has("mean 'runtime'")));
  EXPECT_THAT(errors_in("[runtime.depend]"), has("mean 'depends'"));
  EXPECT_THAT(errors_in("[runtime name=\"a]\n"), has("no closing quote"));
  EXPECT_THAT(errors_in("[runtime name=\"a\"\nvoid f() {}"),
              has(":1: error[invalid-metadata]: this '['"));
  EXPECT_THAT(errors_in("[runtime name]"), has("expected '=' after 'name'"));
  EXPECT_THAT(errors_in("[runtime name=a name=b]"), has("given already"));
  EXPECT_THAT(errors_in("[runtime version=one]"), has("'one' is not a version"));
  EXPECT_THAT(errors_in("[runtime enabled=maybe]"), has("not 'maybe'"));
  EXPECT_THAT(errors_in("[runtime id=\"a#1\"]"), has("the id 'a#1'"));
  EXPECT_THAT(errors_in("[runtime class=\"a b\"]"), has("not the name of a struct"));
  EXPECT_THAT(errors_in("[runtime.depends required=\"a=>1\"]"), has("not a dependency"));
  EXPECT_THAT(errors_in("[runtime host=exector]"), has("mean 'executor'"));
  EXPECT_THAT(errors_in("[script host=\"runtime;executor\"]"), has("not both"));
  EXPECT_THAT(errors_in("[script host=executor]"), has("must name its managed struct"));
  EXPECT_THAT(errors_in("[executor]"), has("must name its managed struct"));
}

TEST(Versions, CompareByNumber) {
  using Verdict = VersionCondition::Verdict;
  const auto judge = [](std::string_view version, std::string_view condition) {
    return VersionCondition::parse(condition).value().judge(VersionNumber::parse(version).value());
  };
  EXPECT_EQ(judge("1.10.0", ">=1.9.0"), Verdict::Met);
  EXPECT_EQ(judge("1", "=1.0.0+build"), Verdict::Met);
  EXPECT_EQ(judge("1.0-beta", ">=1.0"), Verdict::TooOld);
  EXPECT_EQ(judge("1.0", ">1"), Verdict::TooOld);
  EXPECT_EQ(judge("2.0", "<2"), Verdict::TooNew);
  EXPECT_FALSE(VersionNumber::parse("1..2"));
}

TEST(Paths, AreJoinedByTheirText) {
  EXPECT_EQ(join_paths("./a//b/", "..\\c"), "a/c");
  EXPECT_EQ(join_paths("a", "../../b"), "../b");
  EXPECT_EQ(join_paths("/a", ".."), "/");
  EXPECT_EQ(join_paths("a", "/b"), "/b");
}

class Discovery : public HostTest {
 protected:
  static Lines ids(ScriptTreeOptions options) {
    Diagnostics problems;
    Lines found;
    for (const Manifest& manifest : ScriptTree(std::move(options)).discover(problems)) {
      found.push_back(manifest.id + (manifest.errors.empty() ? "" : "!"));
    }
    for (const Diagnostic& problem : problems) found.push_back(problem.id);
    return found;
  }
};

TEST_F(Discovery, SearchesDataPathsOneLevelDeepAndRootsToAnyDepth) {
  write("folder/script.asc", "");
  write("folder/inner/script.asc", "");
  write("folder/other.asc", "[runtime]");
  write("single.asc", "[script]");
  write("source.asc", "int a;");
  write("deep/er/script.asc", "");
  write("deep/one.asc", "[runtime]");
  write("named.asc", "[runtime id=\"chosen\"]");
  for (const char* name : {".a.asc", "_b.asc", "_c/script.asc", ".d/e.asc"})
    write(name, "[runtime]");
  std::filesystem::create_directory_symlink("..", folder_.path("Scripts/deep/circle"));

  const Lines all = {"deep.er", "deep.one", "folder", "chosen", "single"};
  EXPECT_EQ(ids({.roots = {folder_.path()}}), all);
  EXPECT_EQ(ids({.roots = {folder_.path("Scripts/")}}), all);
  EXPECT_EQ(ids({.data_paths = {folder_.path()}, .roots = {}}),
            (Lines{"folder", "chosen", "single"}));
  EXPECT_EQ(ids({.data_paths = {folder_.path()}, .roots = {folder_.path()}}),
            (Lines{"folder", "chosen", "single", "deep.er", "deep.one"}));
  EXPECT_EQ(ids({.roots = {folder_.path("none")}}), Lines{"no-scripts-folder"});
}

TEST_F(Discovery, TakesItsRootsFromTheEnvironment) {
  write("a.asc", "[runtime]");
  folder_.write("mod/Scripts/b/c.asc", "[runtime]");
  setenv("CCS_SCRIPT_ROOTS", (folder_.path("mod/Scripts") + "::" + folder_.path()).c_str(), 1);
  const Lines found = ids({});
  unsetenv("CCS_SCRIPT_ROOTS");
  EXPECT_EQ(found, (Lines{"b.c", "a"}));
}

TEST_F(Discovery, PassesOverTheEntriesOfOtherHosts) {
  write("a.asc", "[runtime host=\"editor\"]");
  write("b.asc", "[runtime host=\"editor, game\"]");
  write("c.asc", "[runtime]");
  EXPECT_EQ(ids({.roots = {folder_.path()}, .host = "game"}), (Lines{"b", "c"}));
}

TEST_F(Discovery, NamesBothEntriesOfOneId) {
  write("a/script.asc", "");
  write("b.asc", "[runtime id=\"a\"]");
  write("c.asc", "[runtime]");
  game_.start();
  EXPECT_THAT(game_.problems(),
              AllOf(has("[duplicate-entry]"), has("a/script.asc and "), has("b.asc")));
  EXPECT_EQ(game_.states(), (Lines{"a:Failed", "c:Running"}));
}

TEST_F(Discovery, LetsARootReplaceTheEntryOfADataPath) {
  write("a.asc", "[runtime name=Base]");
  write("b.asc", "[runtime]");
  folder_.write("mod/Scripts/a/script.asc", "[runtime name=Mod]");
  folder_.write("other/Scripts/a.asc", "[runtime]");
  ScriptTreeOptions options{.data_paths = {folder_.path()}, .roots = {folder_.path("mod")}};
  Diagnostics problems;
  EXPECT_EQ(ScriptTree(options).discover(problems).at(0).name, "Mod");
  EXPECT_EQ(ids(options), (Lines{"a", "b"}));
  options.roots.push_back(folder_.path("other"));
  EXPECT_EQ(ids(options), (Lines{"a!", "b"}));
}

TEST_F(Discovery, RefusesAFileWhoseTagIsLost) {
  using namespace std::string_literals;
  for (const std::string& text :
       {"<<<<<<< HEAD\n[runtime version=1]\n=======\n[runtime version=2]\n>>>>>>> other\n"s,
        "<<<<<<< HEAD\n// [runtime]\n=======\n>>>>>>> other\n"s,
        "i[runtime]\nint a;"s,
        "oops\n[runtime]\n[runtime.depends required=b]"s,
        "int a\n[Executor class=A]"s,
        "void f() {\n[runtime]\nint a;"s,
        "#[runtime]\nint a;"s,
        "\"[runtime]\nint a;"s,
        "x\n[runtme]"s,
        "runtime]\nint a;"s,
        "runtime name=\"A\"]"s,
        "(runtime)\nint a;"s,
        "{runtime}\nint a;"s,
        "<runtime name=\"A\">"s,
        "runtime\nint a;"s,
        "// [runtme]\nint a;"s,
        "// [runtime\nint a;"s,
        "#include \"a.ash\"\n// [runtime]\n"s,
        "int a; /*\n[runtime]\n"s,
        "void Update(ScriptContext* ctx) {}"s}) {
    write("a.asc", text);
    EXPECT_EQ(ids(tree_options()), Lines{"a!"}) << text;
  }
  write("a.asc", "[\0r\0u\0n\0t\0i\0m\0e\0]\0"s);
  EXPECT_THAT(ids(tree_options()), ElementsAre(testing::StartsWith("a")));
}

TEST_F(Discovery, TakesNoPlainSourceForAnEntry) {
  for (const char* text :
       {"", "int a[script];", "void f() { a\n[script] = b[runtime.size] as Script; }",
        "String s = \"[runtime] \";", "// [script] is how it starts\n",
        "#define A a[script]\nint b;", "managed struct Script { int n; };\nScript* Make()\n{\n}",
        "enum Kind\n{ Script };", "import void Update(ScriptContext* ctx);",
        "void Update(int frames) {}"}) {
    write("a.asc", text);
    EXPECT_EQ(ids(tree_options()), Lines{}) << text;
  }
  for (const char* name : {"a.asc", "lib/listed.asc", "lib/main.asc"}) {
    write(name, "int a;\n// [runtime]\nvoid Update(ScriptContext* ctx) {}");
  }
  write("deep/user.asc",
        "[runtime files=../lib/listed.asc entry=../lib/main.asc]\n#include \"a.asc\"");
  EXPECT_EQ(ids(tree_options()), Lines{"deep.user"});
  write("lib/a.asc", "oops [runtime]");
  EXPECT_EQ(ids(tree_options()), (Lines{"deep.user", "lib.a!"}));
}

TEST_F(Discovery, TakesNamesInAnyCase) {
  write("a/Script.asc", "void Start(ScriptContext* c) { Display(\"%s %d\", c.Id, A); }");
  write("a/a.ash", "#define A 1");
  write("b.ASC", "[RUNTIME]" + tracing({"Start"}));
  game_.start();
  EXPECT_EQ(game_.said(), (Lines{"a 1", "b.Start"}));
  EXPECT_EQ(ids({.data_paths = {folder_.path()}, .roots = {}}), (Lines{"a", "b"}));
}

TEST_F(Discovery, NamesWhatIsMisnamedOrCannotBeOpened) {
  const ScriptTreeOptions options{.data_paths = {folder_.path()}, .roots = {}};
  write("ui/scripts.asc", "int Twice(int n) { return 2 * n; }");
  write("a/scirpt.asc", "void Start(ScriptContext* c) {}");
  EXPECT_EQ(ids(options), Lines{"missing-source"});
  remove("a");
  std::filesystem::create_directory(folder_.path("Scripts/b"));
  for (const char* name : {"Scripts/a.asc", "Scripts/b/script.asc", "Scripts/c"}) {
    std::filesystem::create_symlink("nowhere", folder_.path(name));
  }
  EXPECT_EQ(ids(options), (Lines{"a!", "b!", "missing-source"}));

  folder_.write("mod/scripts/a.asc", "[runtime]");
  // Where case does not matter, it is the Scripts folder.
  EXPECT_EQ(ids({.data_paths = {folder_.path("mod")}, .roots = {}}),
            Lines{exists(folder_.path("mod/Scripts")) ? "a" : "no-scripts-folder"});
}

using Sources = HostTest;

TEST_F(Sources, OfAnEntrySeeEachOtherAndKeepTheirLines) {
  write("q/script.asc", "[runtime entry=\"log.asc\" files=\"ui.asc\"]");
  write("q/ui.asc", "int shown = 7;\nvoid Show() {\n  Log(\"%d\", shown);\n}");
  write("q/log.asc", "void Start(ScriptContext* c) {\n  Show();\n  AbortGame(\"end\");\n}");
  write("s.asc", "\xEF\xBB\xBF[runtime\r\n  name=\"x\"]\r\n[runtime] int a = b;");
  game_.start();
  EXPECT_EQ(game_.said(), Lines{"0 " + folder_.path("Scripts/q/ui.asc") + ":3 7"});
  EXPECT_THAT(game_.problems(),
              AllOf(has("Scripts/q/log.asc:3: error"), has("Scripts/s.asc:3:19: error")));
}

TEST_F(Sources, MustExistWithinTheParentOfScripts) {
  write("a.asc", "\n[runtime files=\"none.asc\"]");
  write("b.asc", "[runtime entry=\"../../b.asc\"]");
  game_.start();
  EXPECT_THAT(game_.problems(),
              AllOf(has("a.asc:2: error[missing-source]: there is no file"), has("lies outside")));
}

TEST_F(Sources, AreIncludedFromBesideAndThenFromAboveAndOnce) {
  folder_.write("top.ash", "int top = 1;");
  folder_.write("near.ash", "#error hidden by the nearer one");
  write("near.ash", "#include \"top.ash\"\nint near = 2;");
  write("g/a/beside.ash", "#include \"beside.ash\"\n#include \"lib/x.ash\"\nint beside = 3;");
  write("g/lib/x.ash", "#include \"near.ash\"");
  write("g/a/script.ash", "int own = 4;");
  write("g/a/script.asc", R"(#include "beside.ash"
    #include "../../near.ash"
    #include "script.ash"
    void Start(ScriptContext* c) { Display("%d%d%d%d", top, near, beside, own); })");
  game_.start();
  EXPECT_EQ(game_.said(), Lines{"1234"});
}

TEST_F(Sources, AreNeverIncludedFromBeyondTheParentOfScripts) {
  const std::string secret = folder_.write("secret.ash", "");
  folder_.write("game/Scripts/a.asc", "[runtime]\n#include \"secret.ash\"");
  folder_.write("game/Scripts/b.asc", "[runtime]\n#include \"../../secret.ash\"");
  folder_.write("game/Scripts/c.asc", "[runtime]\n#include \"" + secret + '"');
  folder_.write("game/Scripts/d.asc", "[runtime]\n#include \"link.ash\"");
  std::filesystem::create_symlink(secret, folder_.path("game/Scripts/link.ash"));
  Game game({.roots = {folder_.path("game")}});
  game.start();
  EXPECT_EQ(game.states(), (Lines{"a:Failed", "b:Failed", "c:Failed", "d:Failed"}));
  EXPECT_THAT(game.problems(), AllOf(has("a.asc:2:10: error[cannot-include]"),
                                     has("there is no 'secret.ash'"), has("b.asc:2")));
}

using Dependencies = HostTest;

TEST_F(Dependencies, FixTheOrderAndShowHeadersAndExports) {
  write("a.asc", R"([runtime.depends required="m" optional="o"]
    void Start(ScriptContext* c) { Box* b = Make(); Display("a %d %d %d", b.size, count, OVERLAY); })");
  write("m/script.asc", R"([runtime.depends required="z>=1.9"]
    Box* Make() { Box* b = new Box; b.size = 5; count++; return b; })" +
                            tracing({"Start"}));
  write("m/m.ash", "import Box* Make();");
  write("o.asc", "[runtime]");
  write("o.ash", "#define OVERLAY 9");
  write("z/script.asc", "[runtime version=\"1.10\"] int count; export count;" + tracing({"Start"}));
  write("z/script.ash", "managed struct Box { int size; }; import int count;");
  game_.start();
  EXPECT_EQ(game_.said(), (Lines{"z.Start", "m.Start", "a 5 1 9"}));
}

TEST_F(Dependencies, KeepUnrelatedEntriesApart) {
  for (const std::string id : {"a", "b"}) {
    write(id + "/script.ash", "import String Who();");
    write(id + "/script.asc", "int n; export n; String Who() { return \"" + id + "\"; }");
    write("on_" + id + ".asc",
          "[runtime.depends required=" + id + "] void Start(ScriptContext* c) { Display(Who()); }");
  }
  write("stranger.asc", "[runtime] import String Who(); void f() { Who(); }");
  game_.start();
  EXPECT_EQ(game_.said(), (Lines{"a", "b"}));
  EXPECT_THAT(game_.problems(), has("stranger.asc:1: error[unresolved-import]"));
  EXPECT_EQ(host_.find_entry("stranger").value().stage, EntryStage::Link);
}

TEST_F(Dependencies, ThatAreRequiredBlockAndSayWhy) {
  write("broken.asc", "[runtime name=Kept] oops");
  write("c1.asc", "[runtime.depends required=c2]");
  write("c2.asc", "[runtime.depends required=c1]");
  write("core.asc", "[runtime version=1.0]");
  write("on_broken.asc", "[runtime.depends required=broken]");
  write("on_circle.asc", "[runtime.depends required=c1]");
  write("on_missing.asc", "[runtime.depends required=\"core; gone\"]");
  write("on_old.asc", "[runtime.depends required=\"core>=1.0.1\"]");
  EXPECT_FALSE(host_.load(game_.tree));
  host_.start();
  EXPECT_EQ(game_.states(),
            (Lines{"broken:Failed", "c1:Blocked", "c2:Blocked", "core:Running", "on_broken:Blocked",
                   "on_circle:Blocked", "on_missing:Blocked", "on_old:Blocked"}));
  EXPECT_THAT(game_.problems(),
              AllOf(has("[entry-blocked]"), has("'broken' has failed"), has("'gone' is missing"),
                    has("circular: c1 -> c2 -> c1"), has("circular: c2 -> c1 -> c2"),
                    has("'core>=1.0.1' is too old, at version 1.0")));
  const EntryInfo broken = host_.find_entry("broken").value();
  EXPECT_EQ(broken.manifest.name, "Kept");
  EXPECT_EQ(broken.errors.at(0).place.line, 1);
  EXPECT_THAT(host_.find_entry("on_missing").value().dependencies,
              ElementsAre(DependencyStatus::Ok, DependencyStatus::Missing));
}

TEST_F(Dependencies, ThatAreOptionalAreOnlyReported) {
  write("a.asc", "[runtime.depends optional=\"gone, b, b>=2\"]");
  write("b.asc", "[runtime.depends required=a]");
  EXPECT_TRUE(host_.load(game_.tree));
  host_.start();
  EXPECT_EQ(game_.states(), (Lines{"a:Running", "b:Running"}));
  EXPECT_THAT(game_.problems(), AllOf(has("warning[optional-dependency]"), has("is missing"),
                                      has("is circular"), has("too old")));
}

}  // namespace
}  // namespace ccs::test
