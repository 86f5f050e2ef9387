// The life of a server, its transport, and how positions are counted.
#include <fmt/core.h>

#include "tests/tools/command_test.h"
#include "tests/tools/lsp/editor.h"
#include "tools/ccs/lsp/uri.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;

std::string framed(const char* json) { return frame_message(Json::parse(json)); }

class LspCommand : public CommandTest {};

TEST_F(LspCommand, SurvivesBadMessagesAndEndsAsTheProtocolSays) {
  const std::string start = framed(R"({"id":1,"method":"initialize","params":{}})");
  const std::string exit = framed(R"({"method":"exit"})");
  write("in", start + "junk\r\nContent-Length: 3\r\n\r\n{{{Content-Length: x\r\n\r\n" +
                  "Content-Length: 99999999999\r\n\r\nContent-Length: 300\r\n\r\n" +
                  std::string(300, '[') +
                  framed(R"({"method":"textDocument/didOpen","params":{"textDocument":
                             {"uri":"untitled:1","version":1,"text":"int a = b;"}}})") +
                  framed(R"({"id":"s","method":"shutdown"})") + exit);
  const Ended ended = shell("ccs lsp --stdio <in");
  EXPECT_EQ(ended.status, 0) << ended;
  for (const char* part : {"not a JSON object", "not a number", "the limit is", "nested more than",
                           "'b' is not declared", R"("id":"s","result":null)"}) {
    EXPECT_THAT(ended.out, HasSubstr(part));
  }
  write("in", start + exit);
  EXPECT_EQ(shell("ccs lsp <in").status, 1);
  EXPECT_EQ(shell("ccs lsp"), (Ended{1}));
  EXPECT_THAT(shell("ccs lsp --header lost.ash"), fails(2, "lost.ash"));
}

TEST_F(LspCommand, TakesTextThatIsNotUnicode) {
  const std::string open =
      R"({"method":"textDocument/didOpen","params":{"textDocument":{"uri":"untitled:1","text":)"
      R"("/*\ud83d \uDE00 \ud83d\ude00 \\ud83d )"
      "\xE9\xE9*/ int a = b;\"}}}";
  write("in", framed(R"({"id":1,"method":"initialize","params":{}})") +
                  fmt::format("Content-Length: {}\r\n\r\n{}", open.size(), open));
  EXPECT_THAT(shell("ccs lsp <in").out, HasSubstr(R"("start":{"line":0,"character":29})"));
}

TEST(Protocol, AppliesTheChangesOfOneMessageInTheirOrder) {
  const TemporaryFolder folder;
  Editor editor(folder.path());
  editor.open("a.asc", "int a;\r\nint b;\r\nint c;");
  Json changes;
  const auto replace = [&](int line, int begin, int end, const char* text) {
    const Json start = {{"line", line}, {"character", begin}};
    const Json stop = {{"line", line}, {"character", end}};
    changes.push_back({{"range", {{"start", start}, {"end", stop}}}, {"text", text}});
  };
  replace(2, 4, 5, "third");
  replace(1, 4, 5, "second");
  replace(0, 90, 90, "int x");
  replace(0, 11, 11, "y;\n");
  replace(2, 4, 7, "");
  editor.notify("textDocument/didChange",
                {{"textDocument", {{"uri", editor.uri("a.asc")}}}, {"contentChanges", changes}});
  Texts names;
  for (const Json& symbol : editor.ask("documentSymbol")) names.push_back(symbol["name"]);
  EXPECT_EQ(names, (Texts{"a", "xy", "ond", "third"}));
}

TEST(Protocol, PrefersColumnsThatNoCodePageChanges) {
  const Json params =
      Json::parse(R"({"capabilities":{"general":{"positionEncodings":["utf-8","utf-16"]}}})");
  EXPECT_EQ(Editor("").request("initialize", params)["capabilities"]["positionEncoding"], "utf-16");
}

TEST(Protocol, AnswersWrongRequestsWithTheirCodes) {
  Editor editor("");
  EXPECT_EQ(editor.request("shutdown", {})["code"], -32002);
  EXPECT_EQ(editor.request("initialize", Json::object())["capabilities"]["positionEncoding"],
            "utf-16");
  EXPECT_EQ(editor.request("initialize", Json::object())["code"], -32600);
  EXPECT_EQ(editor.request("$/new", {})["code"], -32601);
  EXPECT_EQ(editor.request("textDocument/hover", {{"textDocument", 5}})["code"], -32602);
  editor.notify("textDocument/didChange", 7);
  EXPECT_EQ(editor.received.back()["method"], "window/logMessage");
  EXPECT_EQ(editor.request("shutdown", {}), nullptr);
  EXPECT_EQ(editor.request("workspace/symbol", {{"query", ""}})["code"], -32600);
}

TEST(Protocol, AnswersACancelledRequestWithoutCarryingItOut) {
  const TemporaryFolder folder;
  Editor editor(folder.path());
  editor.received.clear();
  editor.send({Json::parse(R"({"id":7,"method":"workspace/symbol","params":{"query":""}})"),
               Json::parse(R"({"id":"7","method":"workspace/symbol","params":{"query":""}})"),
               Json::parse(R"({"method":"$/cancelRequest","params":{"id":7}})")});
  ASSERT_EQ(editor.received.size(), 2U);
  EXPECT_EQ(editor.received[0]["error"]["code"], -32800);
  EXPECT_EQ(editor.received[1]["result"], Json::array());
}

TEST(Protocol, PublishesOnceForEditsThatComeTogether) {
  const TemporaryFolder folder;
  Editor editor(folder.path());
  editor.open("a.asc", "void f() { $0 }");
  editor.type("x");
  editor.type("y;");
  editor.received.clear();
  EXPECT_EQ(editor.diagnostics(), Texts{"a.asc 0:11-0:13 undeclared-name"});
  ASSERT_EQ(editor.received.size(), 1U);
  EXPECT_EQ(editor.received[0]["params"]["version"], 3);
}

TEST(Protocol, CountsColumnsInTheUnitsOfTheClient) {
  const TemporaryFolder folder;
  for (const auto& [encoding, column] : {std::pair{"utf-8", 19}, {"utf-16", 16}, {"utf-32", 15}}) {
    const Json capabilities = {{"general", {{"positionEncodings", Json::array({"x", encoding})}}}};
    Editor editor(folder.path(), capabilities.dump().c_str());
    editor.open("a.asc",
                "\xEF\xBB\xBFint n;\r\n\rint f() {\r\n/*\xC3\xA9\xF0\x9F\x98\x80*/ return  n; }");
    editor.cursor = {{"line", 3}, {"character", column}};
    const Json found = editor.ask("references", {{"context", {{"includeDeclaration", true}}}});
    EXPECT_EQ(found[0]["range"]["start"]["character"], encoding == std::string("utf-8") ? 7 : 5);
    EXPECT_EQ(found[1]["range"]["start"], editor.cursor) << encoding;
    editor.type("q");
    EXPECT_THAT(editor.diagnostics(), testing::Contains(fmt::format(
                                          "a.asc 3:{}-3:{} undeclared-name", column, column + 2)));
  }
}

TEST(Protocol, TakesAPositionPastTheEndForThatEnd) {
  const TemporaryFolder folder;
  Editor editor(folder.path());
  editor.open("a.asc", "int zed;\r\nvoid f() { ze");
  editor.cursor = {{"line", 4000000000U}, {"character", -1}};
  EXPECT_EQ(editor.completions().at(0), "zed");
}

TEST(Protocol, ReportsAFileThatIsTooLarge) {
  const TemporaryFolder folder;
  Editor editor(folder.path());
  std::string text = "#define A0 1\n";
  for (int i = 1; i < 30; ++i) text += fmt::format("#define A{0} A{1} A{1}\n", i, i - 1);
  editor.open("a.asc", text + "int a = A29$0;");
  EXPECT_THAT(editor.diagnostics(), testing::ElementsAre(HasSubstr("macro-too-large")));
  EXPECT_TRUE(editor.ask("completion").contains("items"));
}

TEST(Uris, HaveEscapesAndDrives) {
  EXPECT_EQ(lsp::path_of_uri("file:///a%20b/%C3%a9%zz.asc", false), "/a b/\xC3\xA9%zz.asc");
  EXPECT_EQ(lsp::path_of_uri("FILE:/a", false), "/a");
  EXPECT_EQ(lsp::path_of_uri("file://localhost/a", false), "/a");
  EXPECT_EQ(lsp::path_of_uri("file:///c%3A/a", true), "C:/a");
  EXPECT_EQ(lsp::path_of_uri("file://server/share/a", true), "//server/share/a");
  for (const char* other : {"untitled:1", "file:a", "file:///a%00", "file://server/a"})
    EXPECT_EQ(lsp::path_of_uri(other, false), std::nullopt);
  EXPECT_EQ(lsp::uri_of_path("C:/a b#/\xC3\xA9"), "file:///C:/a%20b%23/%C3%A9");
  EXPECT_EQ(lsp::uri_of_path("//server/share/a"), "file://server/share/a");
}

}  // namespace
}  // namespace ccs::test
