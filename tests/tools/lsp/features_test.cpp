// Each request, in the forms that clients can ask for, on loose scripts and entries.
#include "ccscript/source_text.h"
#include "tests/harness/files.h"
#include "tests/tools/lsp/editor.h"

namespace ccs::test {
namespace {

using testing::Contains;
using testing::IsEmpty;

constexpr const char* kAbleClient = R"({
  "workspace": {"workspaceEdit": {"documentChanges": true}},
  "textDocument": {
    "hover": {"contentFormat": ["markdown"]},
    "completion": {"completionItem": {"snippetSupport": true}},
    "signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": true}}},
    "documentSymbol": {"hierarchicalDocumentSymbolSupport": true, "symbolKind": {"valueSet": []}}}})";

class Features : public testing::Test {
 protected:
  Features() {
    folder.write("a.ash", "import int Sum(Pair* pair, int extra);\n");
    folder.write(
        "a.asc",
        "/// Adds <both> *parts*.\nint Sum(Pair* pair, int extra) { return pair.x + extra; }\n");
    folder.write("b.ash", "managed struct Pair { int x; };\n");
    folder.write("use.asc", "void main() {\n  Sum(null, 2);\n}\n");
  }

  TemporaryFolder folder;
};

TEST_F(Features, SuitAClientThatCanDoLittle) {
  Editor editor(folder.path());
  editor.open_at("use.asc", "Sum");
  EXPECT_THAT(editor.diagnostics(), IsEmpty());
  EXPECT_EQ(editor.ask("hover")["contents"]["value"],
            "int Sum(Pair* pair, int extra)\n\nAdds <both> *parts*.");
  EXPECT_EQ(editor.places(editor.ask("definition")), Texts{"a.asc 1:4-1:7"});
  EXPECT_EQ(editor.places(editor.ask("declaration")), Texts{"a.ash 0:11-0:14"});
  EXPECT_EQ(editor.places(editor.ask("references")), Texts{"use.asc 1:2-1:5"});
  EXPECT_EQ(editor.ask("documentHighlight").size(), 1U);
  EXPECT_EQ(editor.places(editor.ask("rename", {{"newName", "Add"}})),
            (Texts{"a.asc 1:4-1:7", "a.ash 0:11-0:14", "use.asc 1:2-1:5"}));
  EXPECT_EQ(editor.ask("foldingRange").dump(), R"([{"startLine":0,"endLine":1}])");
  EXPECT_EQ(editor.ask("semanticTokens/full")["data"].dump(), "[0,5,4,7,1,1,2,3,7,0]");
  editor.open_at("use.asc", "2)");
  EXPECT_EQ(editor.ask("signatureHelp")["signatures"][0]["parameters"][1]["label"], "int extra");
  EXPECT_EQ(editor.ask("signatureHelp")["activeParameter"], 1);
  const Json hints =
      editor.ask("inlayHint", {{"range", {{"start", editor.cursor}, {"end", editor.cursor}}}});
  ASSERT_EQ(hints.size(), 1U);
  EXPECT_EQ(hints[0]["label"], "extra:");
  editor.open_at("b.ash", "x");
  EXPECT_EQ(editor.ask("documentSymbol")[0]["kind"], 5);
  EXPECT_EQ(editor.ask("documentSymbol")[1]["containerName"], "Pair");
  EXPECT_EQ(editor.request("workspace/symbol", {{"query", "sm"}})[0]["name"], "Sum");
}

TEST_F(Features, SuitAClientThatCanDoMuch) {
  Editor editor(folder.path(), kAbleClient);
  editor.open_at("a.asc", "Sum");
  EXPECT_EQ(editor.ask("hover")["contents"]["value"],
            "```ags\nint Sum(Pair* pair, int extra)\n```\n\nAdds &lt;both&gt; \\*parts\\*.");
  Json changes = editor.ask("rename", {{"newName", "Add"}})["documentChanges"];
  EXPECT_EQ(changes[0]["textDocument"]["version"], 1);
  EXPECT_EQ(changes[1]["textDocument"]["version"], nullptr);
  editor.open_at("use.asc", "2)");
  EXPECT_EQ(editor.ask("signatureHelp")["signatures"][0]["parameters"][1]["label"].dump(),
            "[20,29]");
  editor.open_at("b.ash", "x");
  EXPECT_EQ(editor.ask("documentSymbol")[0]["kind"], 23);
  EXPECT_EQ(editor.ask("documentSymbol")[0]["children"][0]["name"], "x");
  editor.open("new.asc", "game_s$0");
  EXPECT_EQ(editor.ask("completion")["items"][0]["textEdit"]["newText"],
            "function game_start()\n{\n\t$0\n}");
}

TEST_F(Features, WalkTheCallHierarchy) {
  Editor editor(folder.path());
  editor.open_at("use.asc", "Sum");
  const Json item = editor.ask("prepareCallHierarchy")[0];
  EXPECT_EQ(item["uri"], editor.uri("a.asc"));
  const Json caller = editor.request("callHierarchy/incomingCalls", {{"item", item}})[0]["from"];
  EXPECT_EQ(caller["name"], "main");
  EXPECT_EQ(editor.request("callHierarchy/outgoingCalls", {{"item", caller}})[0]["to"], item);
}

TEST_F(Features, FormatWithSmallEdits) {
  Editor editor(folder.path());
  editor.open("new.asc", "int a=1;\r\nint  b;\r\n");
  const Json options = {{"tabSize", 2}, {"insertSpaces", true}};
  EXPECT_EQ(editor.ask("formatting", {{"options", options}}).size(), 3U);
  const Json range =
      Json::parse(R"({"start":{"line":1,"character":0},"end":{"line":2,"character":0}})");
  EXPECT_EQ(editor.ask("rangeFormatting", {{"options", options}, {"range", range}}).dump(),
            R"([{"range":{"start":{"line":1,"character":3},"end":{"line":1,"character":5}},)"
            R"("newText":" "}])");
  editor.open("new.asc", "int\xC2\xA0n;  // \xC2\xA9\n");
  EXPECT_EQ(editor.ask("formatting", {{"options", options}}).dump(),
            R"([{"range":{"start":{"line":0,"character":3},"end":{"line":0,"character":4}},)"
            R"("newText":" "}])");
  editor.open("new.asc", "void f() {");
  EXPECT_EQ(editor.ask("formatting", {{"options", options}})["code"], -32803);
}

TEST_F(Features, FollowAnUnsavedHeaderAndTheDisk) {
  Editor editor(folder.path());
  editor.open("b.ash", "managed struct Pair { int y; };");
  EXPECT_EQ(editor.diagnostics(), Texts{"a.asc 1:45-1:46 unknown-member"});
  editor.notify("textDocument/didClose", {{"textDocument", {{"uri", editor.uri("b.ash")}}}});
  EXPECT_THAT(editor.diagnostics(), IsEmpty());
  folder.write("use.asc", "void main() { Later(); }");
  editor.server.work();
  EXPECT_EQ(editor.diagnostics(), Texts{"use.asc 0:14-0:19 undeclared-name"});
  folder.write("c.ash", "import void Later();");
  editor.notify("workspace/didChangeWatchedFiles", Json::object());
  EXPECT_THAT(editor.diagnostics(), IsEmpty());
}

TEST_F(Features, KeepUnrelatedScriptsAndTestsFreeOfErrors) {
  folder.write("other.asc", "float Sum; export Sum;");
  folder.write("twin.ash", "struct Pair { int z; };");
  folder.write("twin.asc", "Pair p; void f() { p.z++; }");
  folder.write("sum_test.asc", "void test_it() { Assert.Equal(2, Sum(new Pair, 2)); }");
  EXPECT_THAT(Editor(folder.path()).diagnostics(), IsEmpty());
}

TEST_F(Features, SeePackedModulesButDoNotChangeThem) {
  const auto pack = [&](const char* name, const char* header, const char* script) {
    folder.write(name, *write_script_module({{"m.ash", header}, {"m.asc", script}}));
  };
  pack("Bell.scm", "import void Ring();", "void Ring() {}");
  pack("a.scm", "import float Sum();", "");
  Editor editor(folder.path());
  editor.open("use.asc", "void main() { Ring$0(); Sum(null, 2); }");
  EXPECT_THAT(editor.diagnostics(), IsEmpty());
  EXPECT_EQ(editor.ask("prepareRename")["message"],
            "'Ring' is also at Bell.asc:1, where it cannot be changed");
  pack("Bell.scm", "", "");
  editor.server.work();
  EXPECT_EQ(editor.diagnostics(), Texts{"use.asc 0:14-0:18 undeclared-name"});
}

TEST_F(Features, AnswerAfterEachKeyOfAScript) {
  Editor editor(folder.path());
  editor.open("typed.asc", "");
  const std::string script =
      "#define N 2\nenum E { eA };\nstruct S { int n[N]; import void M(E e = eA); };\n"
      "/// Doc.\nvoid S::M(E e) {\n  for (int i = 0; i < N; i++) {\n    if (e == eA) this.n[i] = "
      "Sum(new Pair, 'a'); /* x */\n  }\n  Display(\"%s\", "
      "String.Format(\"a\").Append(\"b\"));\n}\n";
  for (const char key : script) {
    editor.type({key});
    ASSERT_TRUE(editor.ask("completion").contains("items"));
    for (const char* method : {"signatureHelp", "hover", "documentSymbol", "semanticTokens/full"})
      ASSERT_FALSE(editor.ask(method).contains("code")) << method;
  }
  EXPECT_THAT(editor.diagnostics(), IsEmpty());
}

TEST(Entries, SeeTheHostTheirDependenciesAndWhatTheyInclude) {
  const TemporaryFolder folder;
  folder.write("Scripts/clock.ash", "import int Hour();");
  folder.write("Scripts/clock.asc", "[runtime]\nint Hour() { return 1; }");
  folder.write("Scripts/parts.inc.ash", "int parts() { return Hour(); }\n");
  folder.write("Scripts/alone.asc", "[runtime]\nint f() { return Hour(); }");
  folder.write("Scripts/diary.asc",
               "[runtime]\n[runtime.depends required=\"clock\"]\n#include \"parts.inc.ash\"\n"
               "void Update(ScriptContext* ctx) { Hour(); }\n");
  Editor editor(folder.path());
  editor.open_at("Scripts/parts.inc.ash", "Hour");
  EXPECT_EQ(editor.diagnostics(), Texts{"alone.asc 1:17-1:21 undeclared-name"});
  EXPECT_EQ(editor.places(editor.ask("references")),
            (Texts{"diary.asc 3:34-3:38", "parts.inc.ash 0:21-0:25"}));
  editor.open_at("Scripts/diary.asc", "Hour");
  editor.type("ctx.Fr");
  EXPECT_THAT(editor.completions(), Contains("FrameIndex"));
  editor.open_at("Scripts/diary.asc", "Update");
  EXPECT_EQ(editor.ask("prepareRename")["message"], "the host calls 'Update' by this name");
  editor.open_at("Scripts/diary.asc", "void");
  editor.type("OnDes");
  EXPECT_EQ(editor.completions().at(0), "OnDestroy");
}

}  // namespace
}  // namespace ccs::test
