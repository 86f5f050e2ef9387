// What threads may do side by side. This folder's tests also run under ThreadSanitizer.
#include <gmock/gmock.h>

#include <thread>

#include "ccscript/ags_compat.h"
#include "tests/ags/project/test_project.h"
#include "tests/harness/running.h"

namespace ccs::test {
namespace {

TEST(Compiler, ThreadsShareHeaders) {
  Compiler compiler;
  compiler.add_header(
      {"a.ash", "#define N 4\nmanaged struct Node; struct S { String s[N]; }; import S s;"});
  const SourceFile script{"a.asc",
                          "managed struct Node { Node* next; }; int Size(this Node*) { return N; }"
                          "void f() { S local; Node* n = new Node; Display(s.s[n.Size()]); }"};
  const Script expected = *compiler.compile(script);

  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 20; ++i) EXPECT_TRUE(*compiler.compile(script) == expected);
    });
  }
}

TEST(Engines, OnTwoThreadsShareNothing) {
  const Script script = compile(R"(
    import int Step(); int total;
    int count() {
      for (int i = 0; i < 2000; i++) { String s = String.Format("%d", Step()); total += s.AsInt; }
      return total;
    })");
  const auto count = [&](int step) {
    Engine own;
    own.bind("Step", [step] { return step; });
    return describe(own.call(link_all(own, {script}), "count"));
  };
  std::string theirs;
  std::thread other([&] { theirs = count(3); });
  EXPECT_EQ(count(2), "4000");
  other.join();
  EXPECT_EQ(theirs, "6000");
}

TEST(AgsCompat, EachThreadHasItsOwnSettings) {
  ccAddDefaultHeader("#define LIVES 3", "A.ash");
  std::thread([] {
    EXPECT_EQ(ccGetOption(~SCOPT_LEFTTORIGHT), 0);
    EXPECT_EQ(ccGetOption(SCOPT_LEFTTORIGHT), 1);
    EXPECT_EQ(ccCompileText("int lives = LIVES;", "Room.asc"), nullptr);
  }).join();
  EXPECT_FALSE(cc_has_error());
  ccRemoveDefaultHeaders();
}

TEST(Build, SaysAndMakesTheSameWithAnyNumberOfThreads) {
  const auto build_with = [](std::uint32_t jobs) {
    TestProject project;
    project.jobs = jobs;
    for (int room = 0; room < 40; ++room) {
      project.add_room(room, room % 3 == 0 ? "int a" : "int a = 4; export a;");
    }
    project.build();
    return std::tuple(project.messages(), project.compiled(),
                      project.object("room38.o").globaldata);
  };
  EXPECT_EQ(build_with(8), build_with(1));
  EXPECT_EQ(std::get<0>(build_with(0)).size(), 14);
}

}  // namespace
}  // namespace ccs::test
