// `ccs debug` itself, in a process of its own, and the socket's file.
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "tests/debugger/debugging_test.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;

// The end of its input ends it.
class AdapterProcess final : public Channel {
 public:
  AdapterProcess() {
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends_.data());
    const timeval patience{.tv_sec = 60, .tv_usec = 0};  // So that a failure does not hang.
    setsockopt(ends_[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends_[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends_[1], STDOUT_FILENO);
    std::string program = CCS_BIN_DIR "/ccs";
    std::string command = "debug";
    const std::array<char*, 3> arguments = {program.data(), command.data()};
    EXPECT_EQ(posix_spawn(&process_, program.c_str(), &actions, nullptr, arguments.data(), environ),
              0);
    posix_spawn_file_actions_destroy(&actions);
    ::close(ends_[1]);
  }
  AdapterProcess(const AdapterProcess&) = delete;
  AdapterProcess& operator=(const AdapterProcess&) = delete;
  ~AdapterProcess() override {
    ::close(ends_[0]);
    int status = -1;
    waitpid(process_, &status, 0);
    EXPECT_EQ(status, 0);
  }

  std::size_t read(char* buffer, std::size_t size) override {
    return static_cast<std::size_t>(std::max<ssize_t>(::read(ends_[0], buffer, size), 0));
  }
  void write(std::string_view bytes) override {
    send(ends_[0], bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }
  void close() override {}

 private:
  std::array<int, 2> ends_{};
  pid_t process_ = 0;
};

class DebugCommand : public testing::Test {
 protected:
  Json launch(const char* program, Json arguments = Json::object()) {
    arguments["program"] = program;
    arguments["cwd"] = folder_.path();
    return editor_.ask("launch", std::move(arguments));
  }
  int run_to_end() {
    editor_.ask("continue");
    const int status = editor_.await("exited").at("exitCode");
    editor_.await("terminated");
    return status;
  }

  TemporaryFolder folder_;
  Editor editor_{std::make_unique<AdapterProcess>()};
};

TEST_F(DebugCommand, RunsAScriptAndPassesOnWhatItPrints) {
  const std::string path = folder_.write("a.asc", R"(int main() {
  Display("Content-Length: 5\r\n\r\n");
  int status = 1;
  return status;
})");
  EXPECT_EQ(launch("a.asc"), Json::object());
  EXPECT_EQ(editor_.set_breakpoints(path, {4}), "4");
  editor_.ask("configurationDone");
  EXPECT_EQ(editor_.stop(), "breakpoint main:4");
  EXPECT_EQ(editor_.output, "Content-Length: 5\r\n\r\n\n");
  EXPECT_EQ(launch("a.asc"), "refused: this session has a program already");
  editor_.set(editor_.scope("Locals"), "status", "42");
  EXPECT_EQ(run_to_end(), 42);
  EXPECT_EQ(editor_.ask("disconnect"), Json::object());
}

TEST_F(DebugCommand, RunsTestsWithBreakpointsThatCameFirst) {
  const std::string module = folder_.write("sum.asc", "int Sum(int a) {\n  return a + 1;\n}");
  folder_.write("sum.ash", "import int Sum(int a);");
  folder_.write("sum_test.asc",
                "void test_one() { Sum(1); }\nvoid test_two() { Assert.Equal(4, Sum(2)); }");
  EXPECT_EQ(editor_.set_breakpoints(module, {2}), "2?");
  editor_.ask("configurationDone");
  launch("sum_test.asc");
  EXPECT_EQ(editor_.await("breakpoint")["breakpoint"]["verified"], true);
  editor_.stop();
  EXPECT_EQ(editor_.stack(), "Sum:2 test_one:1");
  editor_.go("continue");
  EXPECT_EQ(editor_.stack(), "Sum:2 test_two:2");
  EXPECT_EQ(editor_.go("continue"), "exception test_two:2");
  EXPECT_EQ(run_to_end(), 1);
  EXPECT_THAT(editor_.output, HasSubstr("1 passed, 1 failed"));
}

TEST_F(DebugCommand, RunsAGameUnderTheStandInUntilItsLastFrame) {
  editor_.ask("launch",
              {{"program", source_path("examples/lighthouse")}, {"args", {"--frames=3"}}});
  EXPECT_EQ(editor_.set_breakpoints(source_path("examples/lighthouse/GlobalScript.asc"),
                                    {{{"line", 8}, {"hitCondition", "2"}}}),
            "8");
  editor_.ask("configurationDone");
  EXPECT_EQ(editor_.stop(), "breakpoint repeatedly_execute:8");
  editor_.evaluate("Lamp.Fill(100)");
  EXPECT_EQ(run_to_end(), 0);
  EXPECT_THAT(editor_.output, HasSubstr("The ferry finds the harbour"));
}

TEST_F(DebugCommand, SaysThatAGameNeedsFrames) {
  editor_.ask("launch", {{"program", source_path("examples/lighthouse")}});
  EXPECT_THAT(editor_.output, HasSubstr(R"(add "args": ["--frames")"));
}

TEST_F(DebugCommand, StepsFromAGamesTestIntoItsScripts) {
  const std::string test = source_path("examples/lighthouse/tests/walkthrough_test.asc");
  launch(test.c_str());
  editor_.set_breakpoints(test, {3, 8});
  editor_.ask("configurationDone");
  editor_.stop();
  EXPECT_EQ(editor_.go("next"), "step test_walkthrough:4");
  EXPECT_EQ(editor_.go("continue"), "breakpoint test_walkthrough:8");
  EXPECT_EQ(editor_.evaluate("player.HasInventory(iOil) && player != cKeeper"), "true");
  EXPECT_THAT(editor_.variables(editor_.scope("Other scripts")),
              testing::ElementsAre("bool ferry_has_landed = false"));
  editor_.ask("setFunctionBreakpoints", {{"breakpoints", {{{"name", "Lamp.Fill"}}}}});
  editor_.go("continue");
  EXPECT_THAT(editor_.stack(), testing::EndsWith(" cKeeper_UseInv:28"));
  EXPECT_EQ(editor_.ask("threads")["threads"].size(), 2U);
}

TEST_F(DebugCommand, StopsInADialogAtItsLineOfTheProject) {
  const std::string project = source_path("examples/lighthouse/Game.agf");
  const std::string text = read_text(project);
  const std::string above = text.substr(0, text.find("  player.AddInventory(iOil);"));
  const int line = 1 + static_cast<int>(std::ranges::count(above, '\n'));
  launch(source_path("examples/lighthouse/tests/walkthrough_test.asc").c_str());
  EXPECT_EQ(editor_.set_breakpoints(project, {2, line}), "2? " + std::to_string(line));
  editor_.ask("configurationDone");
  EXPECT_EQ(editor_.stop(), "breakpoint _run_dialog0:" + std::to_string(line));
  EXPECT_EQ(editor_.ask("stackTrace", {{"threadId", 1}})["stackFrames"][0]["source"]["path"],
            project);
  EXPECT_EQ(editor_.go("next"), "step _run_dialog0:" + std::to_string(line + 1));
}

TEST_F(DebugCommand, RunsEntriesUntilItIsTerminated) {
  const char* text = "[runtime]\nint frames;\nvoid Update(ScriptContext* ctx) {\n  frames++;\n}";
  folder_.write("Scripts/one/script.asc", text);
  const std::string two = folder_.write("Scripts/two/script.asc", text);
  launch("Scripts", {{"args", {"--watch"}}});
  EXPECT_EQ(editor_.set_breakpoints(two, {{{"line", 4}, {"hitCondition", "3"}}}), "4");
  editor_.ask("configurationDone");
  editor_.stop();
  EXPECT_EQ(editor_.evaluate("frames"), "2");
  editor_.ask("terminate");
  editor_.await("terminated");
}

TEST_F(DebugCommand, EndsAScriptThatWouldNot) {
  folder_.write("a.asc", "void main() { Display(\"a\"); while (true) {} }");
  launch("a.asc", {{"noDebug", true}, {"stopOnEntry", true}});
  editor_.ask("configurationDone");
  editor_.await("output");
  editor_.ask("terminate");
  EXPECT_EQ(editor_.await("exited")["exitCode"], 3);
  EXPECT_THAT(editor_.output, HasSubstr("error[interrupted]"));
}

TEST_F(DebugCommand, SaysWhyItCannotStart) {
  folder_.write("a.asc", "void main() { nothing++; }");
  EXPECT_EQ(editor_.ask("launch"), "refused: 'program' is missing");
  EXPECT_THAT(launch("b.asc").dump(), HasSubstr("there is no file or folder"));
  EXPECT_THAT(launch("a.asc", {{"command", "pack"}}).dump(), HasSubstr("and not 'pack'"));
  EXPECT_THAT(editor_.ask("attach", {{"connection", folder_.path("socket")}}).dump(),
              HasSubstr("no program of yours listens there"));
  EXPECT_THAT(launch("a.asc").dump(), HasSubstr("a.asc:1:15: error[undeclared-name]"));
  EXPECT_EQ(editor_.await("exited")["exitCode"], 1);
}

TEST_F(DebugCommand, AttachesToAHost) {
  DebuggedHost host;
  host.debug("void main() {\n  int n = 1;\n  Display(\"%d\", n);\n}").ask("disconnect");
  EXPECT_EQ(editor_.set_breakpoints(host.path, {3}), "3?");
  EXPECT_EQ(editor_.ask("attach", {{"connection", host.connection}}), Json::object());
  EXPECT_EQ(editor_.await("breakpoint")["breakpoint"]["verified"], true);
  editor_.ask("configurationDone");
  host.play();
  EXPECT_EQ(editor_.stop(), "breakpoint main:3");
  editor_.evaluate("n = 5");
  editor_.write(frame_message({{"seq", 0}, {"type", "request"}, {"command", "continue"}}));
  editor_.await("terminated");
  EXPECT_EQ(host.finish(), "5\n");
}

TEST(SocketFile, IsItsOwnersAloneAndReplacesOnlyAnAbandonedOne) {
  const TemporaryFolder folder;
  EXPECT_FALSE(listen_locally(folder.write("notes", "mine")));
  EXPECT_EQ(read_text(folder.path("notes")), "mine");
  EXPECT_FALSE(listen_locally(folder.path(std::string(200, 'x'))));

  const std::string path = folder.path("socket");
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  const int abandoned = socket(AF_UNIX, SOCK_STREAM, 0);
  ASSERT_EQ(bind(abandoned, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  close(abandoned);
  {
    const auto listener = listen_locally(path);
    ASSERT_TRUE(listener);
    struct stat status {};
    stat(path.c_str(), &status);
    EXPECT_EQ(status.st_mode & 0777U, 0600U);
  }
  EXPECT_FALSE(exists(path));
}

}  // namespace
}  // namespace ccs::test
