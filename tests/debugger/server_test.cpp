// The connection, and messages that make no sense.
#include <future>

#include "tests/debugger/debugging_test.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;

constexpr const char* kTwoLines = "void main() {\n  Display(\"a\");\n  Display(\"b\");\n}";

TEST(DebugServer, OutlivesBadMessages) {
  DebuggedHost host;
  Editor& editor = host.stop_at(2, kTwoLines);
  editor.write("Content-Length: 3\r\n\r\n{]}Content-Length: 2\r\n\r\n{}");
  EXPECT_EQ(editor.ask("goto"), "refused: the request 'goto' is not supported");
  EXPECT_EQ(editor.output, "a message is not a JSON object\na message is not a request\n");
  EXPECT_EQ(editor.ask("scopes", 7), "refused: 'frameId' is missing");
  EXPECT_EQ(editor.ask("scopes", {{"frameId", "top"}}), "refused: 'frameId' has the wrong type");
  EXPECT_EQ(editor.ask("scopes", {{"frameId", -1}}), "refused: there is no frame -1 at this stop");
  EXPECT_EQ(editor.ask("exceptionInfo"), "refused: no error has stopped the script");
  EXPECT_EQ(editor.go("next"), "step main:3");
}

TEST(DebugServer, CountsLinesAsTheEditorDoes) {
  DebuggedHost host;
  Editor& editor = host.debug(kTwoLines);
  editor.ask("initialize", {{"linesStartAt1", false}});
  EXPECT_EQ(editor.set_breakpoints(host.path, {2}), "2");
  host.play();
  EXPECT_EQ(editor.stop(), "breakpoint main:2");
  EXPECT_EQ(editor.go("next"), "step main:3");
}

TEST(DebugServer, ForgetsAnEditorThatLeavesAndTakesTheNext) {
  std::promise<void> ran_through;
  std::promise<void> attached;
  DebuggedHost host;
  Editor* editor = &host.debug(kTwoLines);
  editor->set_breakpoints(host.path, {2, 3});
  host.play([&] {
    EXPECT_EQ(host.call(host.module, "main"), "a\nb\n");
    ran_through.set_value();
    attached.get_future().wait();
    host.call(host.module, "main");
  });
  editor->stop();
  editor = &host.attach_editor();
  ran_through.get_future().wait();
  editor->ask("pause");
  attached.set_value();
  EXPECT_THAT(editor->stop(), HasSubstr("pause main:"));
}

TEST(DebugServer, CanWaitForTheEditor) {
  const TemporaryFolder folder;
  TestHost host;
  const ModuleId module = host.link(kTwoLines);
  std::jthread game([&] {
    serve_debugger(host.engine(), {folder.path("socket"), true}).check();
    host.call(module, "main");
  });
  Result<std::unique_ptr<Channel>> channel = connect_locally(folder.path("socket"));
  for (; !channel; channel = connect_locally(folder.path("socket"))) std::this_thread::yield();
  Editor editor(std::move(*channel));
  editor.ask("configurationDone");
  editor.set_breakpoints(folder.write("test.asc", kTwoLines), {3});
  editor.ask("attach", {{"stopOnEntry", true}});
  EXPECT_EQ(editor.stop(), "entry main:1");
  EXPECT_EQ(editor.go("continue"), "breakpoint main:3");
}

TEST(DebugServer, HasItsNameToItselfUntilItsEngineEnds) {
  const TemporaryFolder folder;
  const DebugServerOptions options{folder.path("socket")};
  EXPECT_EQ(error_of(connect_locally(options.connection)), "cannot-attach");
  Engine later;
  {
    Engine engine;
    serve_debugger(engine, options).check();
    EXPECT_EQ(error_of(serve_debugger(engine, {folder.path("other")})), "cannot-attach");
    EXPECT_THAT(serve_debugger(later, options).diagnostics().at(0).message,
                HasSubstr("another program listens there"));
  }
  EXPECT_TRUE(serve_debugger(later, options));
}

}  // namespace
}  // namespace ccs::test
