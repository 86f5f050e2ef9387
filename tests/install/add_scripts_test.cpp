// ccs_add_scripts: what it passes to the compiler, and what it compiles again.
#include <fmt/core.h>

#include "tests/install/install_test.h"

namespace ccs::test {
namespace {

class AddScripts : public InstallTest {
 protected:
  AddScripts() {
    install();
    write_script("my game/a b.asc", R"(Display("%d", SIZE);)");
    write("my game/common.ash", "#define SIZE 1\n");
  }

  Ended configure_with(const std::string& lines, const std::string& options = "-G Ninja") const {
    write("my game/CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.10)\nproject(game CXX)\n"
          "find_package(ccscript REQUIRED)\n" +
              lines);
    return configure(options);
  }

  // Gives the scripts that were compiled, sorted, and fails the test if the build does.
  std::string build_after(const std::string& change) const {
    // A file system's clock ticks more slowly than these commands follow each other.
    const Ended ended = shell(fmt::format(R"(
        touch before after && until find after -newer before | grep -q .; do touch after; done &&
        (cd 'my game' && {}) && {{ cmake --build 'my build' >log 2>&1 || ! cat log; }} &&
        sed -n 's/.*Compiling script //p' log | LC_ALL=C sort | tr '\n' ';')",
                                          change));
    EXPECT_EQ(ended.status, 0) << ended;
    return ended.out;
  }
};

class Rebuilding : public AddScripts, public testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Generators, Rebuilding,
                         testing::Values("-G Ninja", "-G 'Unix Makefiles'"));

TEST_P(Rebuilding, CompilesExactlyWhatAChangeTouches) {
  write_script("my game/one/door.asc", R"(Display("%d", SIZE + OWN);)");
  write("my game/one/door.ash", "#define OWN 10\n");
  write_script("my game/two/door.asc", "Extra();");
  write("my game/api.sh", "import void Display(const string text, ...);\n");
  write("my game/Bob's $x.ash", "import void Extra();\n");
  write("my game/notes.txt", "");
  ASSERT_THAT(configure_with(R"(
      ccs_add_scripts(all_three "a b.asc" one/door.asc HEADERS common.ash)
      ccs_add_scripts(all_three two/door.asc API_HEADER api.sh HEADERS "Bob's $x.ash"
                      DEPENDS notes.txt))",
                             GetParam()),
              says("Build files"));
  const std::string all = "a b.asc;one/door.asc;two/door.asc;";
  EXPECT_EQ(build_after(":"), all);
  EXPECT_EQ(build_after(":"), "");
  EXPECT_EQ(build_after("touch 'a b.asc'"), "a b.asc;");
  EXPECT_EQ(build_after("echo '#define SIZE 2' >common.ash"), "a b.asc;one/door.asc;");
  EXPECT_EQ(build_after("echo '#define OWN 20' >one/door.ash"), "one/door.asc;");
  EXPECT_EQ(shell("ccs run 'my build/all_three_objects/one/door.o'"), printed("22\n"));
  EXPECT_EQ(build_after("touch api.sh"), "two/door.asc;");
  EXPECT_EQ(build_after("touch Bob*"), "two/door.asc;");
  EXPECT_EQ(build_after("touch notes.txt"), "two/door.asc;");
  EXPECT_EQ(build_after("touch -t 200001010000 'a b.ash'"), "a b.asc;");
  EXPECT_EQ(build_after("rm 'a b.ash'"), "a b.asc;");
  EXPECT_EQ(build_after(":"), "");
  EXPECT_EQ(build_after("touch '../my ccs/bin/ccs'"), all);
}

TEST_P(Rebuilding, AnEditReachesTheProgramInOneBuild) {
  write("my game/main.cpp", R"(#include <cstdio>
#include "scripts.h"
int main() { std::printf("%zu\n", scripts::load("a b").globaldata.size()); })");
  write("my game/data/CMakeLists.txt",
        R"(ccs_add_scripts(game "../a b.asc" HEADERS ../common.ash EMBED scripts))");
  write("my game/a b.asc", "int numbers[SIZE];");
  ASSERT_THAT(configure_with("add_executable(game main.cpp)\n"
                             "target_link_libraries(game ccscript::runtime)\n"
                             "add_subdirectory(data)",
                             GetParam()),
              says("Build files"));
  EXPECT_EQ(build_after(":"), "a b.asc;");
  EXPECT_EQ(shell("'my build/game'"), printed("4\n"));
  EXPECT_EQ(build_after("echo '#define SIZE 5' >common.ash"), "a b.asc;");
  EXPECT_EQ(shell("'my build/game'"), printed("20\n"));
}

TEST_F(AddScripts, PassesOnItsSettings) {
  write_script("my game/a b.asc", R"(Display("%s %d", TITLE, ON);
#ifdef OFF
Display("off");
#endif
#ifver 4.0
Display("four");
#endif)");
  ASSERT_THAT(configure_with(R"(
      set(common "a b.asc" DEFINES [[TITLE="it's $5, <b>"]] $<1:ON> $<0:OFF>)
      ccs_add_scripts(old ${common} AGS 3 OUTPUT_DIRECTORY "for 3")
      ccs_add_scripts(new ${common}))"),
              says("Build files"));
  EXPECT_EQ(build_after(":"), "a b.asc;a b.asc;");
  EXPECT_EQ(shell("ccs run 'my build/for 3/a b.o'"), printed("it's $5, <b> 1\n"));
  EXPECT_EQ(shell("ccs run 'my build/new_objects/a b.o'"), printed("it's $5, <b> 1\nfour\n"));

  write_script("my game/a b.asc", "Missing();");
  EXPECT_THAT(shell("cmake --build 'my build'"),
              testing::FieldsAre(testing::Ne(0), testing::HasSubstr("a b.asc:2:1: error["), ""));
}

TEST_F(AddScripts, SaysWhatIsWrongWithACall) {
  const auto refusal = [this](const std::string& arguments) {
    // CMake wraps the lines of a message.
    return configure_with(fmt::format("ccs_add_scripts(game {})", arguments),
                          "2>&1 | tr -s '\n ' ' '")
        .out;
  };
  for (const auto& [arguments, message] :
       {std::pair{"HEADERS common.ash", "no scripts were given"},
        {"common.ash a.asc", "'common.ash' is a header, and belongs after HEADERS"},
        {"a.asc AGS 5", "AGS takes 3 or 4, not '5'"},
        {"a.asc EMBED", "EMBED needs a value"},
        {"a.asc EMBED my-scripts", "EMBED takes the name of a C++ namespace"},
        {"a.asc EMBED scripts", "EMBED needs the program or library to be added first"},
        {"a.asc ../a.asc", "would both be compiled to"}}) {
    EXPECT_THAT(refusal(arguments), testing::HasSubstr(message));
  }
}

TEST_F(AddScripts, ACrossBuildNeedsACompilerForItsOwnMachine) {
  EXPECT_THAT(configure_with(R"(ccs_add_scripts(game "a b.asc" HEADERS common.ash))",
                             R"sh(-G Ninja -DCMAKE_SYSTEM_NAME="$(uname)")sh")
                  .err,
              testing::HasSubstr("set CCS_HOST_COMPILER"));
  ASSERT_THAT(configure(R"(-DCCS_HOST_COMPILER="$COMMANDS/ccs")"), says("Build files"));
  EXPECT_EQ(build_after("chmod a-x '../my ccs/bin/ccs'"), "a b.asc;");
}

}  // namespace
}  // namespace ccs::test
