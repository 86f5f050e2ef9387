// The language server checks the whole game on a second thread, while the author types on.
#include <gmock/gmock.h>

#include <chrono>

#include "tests/ags/project/test_project.h"
#include "tools/ccs/lsp/server.h"
#include "tools/ccs/lsp/uri.h"

namespace ccs::test {
namespace {

TEST(LanguageServer, AnswersAndReloadsWhileItChecksTheWholeGame) {
  TestProject project(Dialect::Ags3);
  project.folder().write("agsdefns.sh", kApiHeader);
  const std::string header = "struct S { int n; }; import int Twice(int n);";
  project.add_module("Tools", header, "int Twice(int n) { S s; s.n = n; return s.n * 2; }");
  project.add_module("GlobalScript", "", "function game_start() { Twice(1); }");
  project.add_room(1, "import void Lost();\nfunction on_call(int n) { Lost(); Twice(n); }");
  project.add_dialog(0, "dTalk", "@S\n  Twice(1);\nstop");
  project.write_agf();
  const auto uri = [&](const char* name) { return lsp::uri_of_path(project.folder().path(name)); };

  tools::Console console;
  const lsp::Setup setup{console};
  std::string received;
  lsp::Server server(setup, [&](const Json& message) { received += message.dump(); });
  const auto send = [&](const char* method, const Json& params, const Json& id = nullptr) {
    const Json message = {{"id", id}, {"method", method}, {"params", params}};
    server.handle(std::vector<lsp::Server::Message>(1, {message, ""}));
  };
  const auto open = [&](const char* name, const std::string& text) {
    send("textDocument/didOpen", {{"textDocument", {{"uri", uri(name)}, {"text", text}}}});
  };
  const Json at_twice = {{"textDocument", {{"uri", uri("Tools.asc")}}},
                         {"position", {{"line", 0}, {"character", 5}}},
                         {"newName", "Double"}};

  send("initialize", {{"rootUri", lsp::uri_of_path(project.folder().path())}}, 0);
  const std::vector<std::pair<const char*, std::string>> edits = {
      {"GlobalScript.asc", "function game_start() { Twice(2); }"},
      {"Tools.ash", header + " import int Later();"},
      {"Game.agf", read_text(project.folder().path("Game.agf"))}};
  for (const auto& [name, text] : edits) {
    // That is how long the server waits once the check has begun.
    while (server.patience() != std::chrono::milliseconds(10)) server.work();
    send("textDocument/completion", at_twice, 1);
    send("textDocument/rename", at_twice, 2);
    open(name, text);
    send("textDocument/rename", at_twice, 3);
  }
  server.settle();
  EXPECT_THAT(received, testing::HasSubstr("undefined-import"));
  EXPECT_THAT(received, testing::Not(testing::HasSubstr(R"("error":)")));
}

}  // namespace
}  // namespace ccs::test
