// The ways in which ccscript reaches a user: installed, packed by CPack, or fetched by their build.
#include <fmt/core.h>

#include "tests/install/install_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class UserProject : public InstallTest {
 protected:
  UserProject() {
    EXPECT_EQ(shell(R"(cp -R "$SOURCE/tests/install/game" 'my game')"), printed(""));
    write_script("hello.asc", R"(Display("Hello");)");
  }

  void check_the_game(const std::string& options) const {
    ASSERT_THAT(configure(options), says("Build files have been written"));
    ASSERT_THAT(shell("cmake --build 'my build' --target game -j 2"), says("game"));
    EXPECT_EQ(shell("mv 'my build/game' . && rm -r 'my game' 'my build/game_objects' && ./game"),
              printed("The beach is foggy.\nThe tower has 99 steps.\n42\n"
                      "scripts/weather\nscripts/beach/room\nscripts/tower/room\n"
                      "game_scripts has no script 'scripts/cellar/room'\n"));
  }

  // That 'my ccs' has all its parts, and runs a script.
  void check_the_installation(const std::string& zsh_folder = "site-functions") const {
    const std::string files = shell("cd 'my ccs' && find . -type f").out;
    for (const char* command : {"ccs", "agscc", "ccs-player"}) {
      for (const char* file :
           {"./bin/{}\n", "./share/man/man1/{}.1\n", "./share/bash-completion/completions/{}\n",
            "./share/fish/vendor_completions.d/{}.fish\n", "./share/zsh/{1}/_{0}\n"}) {
        EXPECT_THAT(files, HasSubstr(fmt::format(fmt::runtime(file), command, zsh_folder)));
      }
    }
    EXPECT_THAT(files,
                AllOf(HasSubstr("/libccscript_compiler.a"), HasSubstr("/libccscript_runtime.a"),
                      HasSubstr("/cmake/ccscript/ccscriptConfig.cmake")));
    EXPECT_EQ(shell(R"(diff -r "$SOURCE/headers/ccscript" 'my ccs/include/ccscript')"),
              printed(""));
    EXPECT_EQ(shell(R"(grep -r -I -l -F -e "$SOURCE" -e "${COMMANDS%/bin}" 'my ccs'/lib*)").out,
              "");
    // ccs looks for the plugins for AGS's engines beside its own folder.
    const std::string list_plugins = " && find ../lib/ccscript -type f | sort";
    EXPECT_EQ(shell("cd 'my ccs/bin'" + list_plugins),
              printed(shell(R"(cd "$COMMANDS")" + list_plugins).out));
    EXPECT_EQ(shell("'my ccs/bin/ccs' run hello.asc"), printed("Hello\n"));
  }

  Ended pack(const std::string& generator) const {
    return shell(R"(cpack --config "$COMMANDS/../CPackConfig.cmake" 2>&1 -G )" + generator);
  }
};

TEST_F(UserProject, BuildsAgainstAnInstallation) {
  install();
  check_the_installation();
  check_the_game("-G Ninja");
}

TEST_F(UserProject, TheArchiveHoldsAnInstallation) {
  ASSERT_THAT(pack("TGZ"), says(".tar.gz generated"));
  ASSERT_EQ(shell("mkdir 'my ccs' && tar xf ccscript-*.tar.gz -C 'my ccs' --strip-components 1"),
            printed(""));
  check_the_installation();
}

TEST_F(UserProject, BuildsAgainstWhatTheDebianPackageHolds) {
  if (!has("dpkg-shlibdeps")) GTEST_SKIP() << "Debian's tools are not installed";
  ASSERT_THAT(pack("DEB"), says(".deb generated"));
  EXPECT_THAT(shell("dpkg-deb --field ccscript_*.deb Depends"),
              AllOf(says("libc6 (>= "), says("libfmt-dev"), says("libmbedtls-dev"),
                    says("libpugixml-dev"), says("libutf8proc-dev")));
  ASSERT_EQ(shell("dpkg-deb --extract ccscript_*.deb root && mv root/usr 'my ccs' && rmdir root"),
            printed(""));
  check_the_installation("vendor-completions");
  check_the_game("-G 'Unix Makefiles'");
}

// The block of code that follows "`name`:" in the guide.
std::string file_in_guide(const std::string& name) {
  const std::string guide = read_text(source_path("docs/packages.md"));
  const std::size_t start = guide.find('\n', guide.find("```", guide.find('`' + name + "`:")));
  return guide.substr(start, guide.find("```", start) - start);
}

TEST_F(InstallTest, TheGuidesPackageBuildsAgainstAnInstallation) {
  for (const std::string name : {"CMakeLists.txt", "dice.cpp", "game.asc"}) {
    write("my game/" + name, file_in_guide(name));
  }
  install();
  ASSERT_THAT(configure(""), says("Build files have been written"));
  ASSERT_THAT(shell("cmake --build 'my build'"), AllOf(says("dice"), Not(says("warning"))));
  EXPECT_EQ(shell("'my ccs/bin/ccs' run --package dice --package-path 'my build/packages' "
                  "'my game/game.asc'"),
            printed("You roll 8.\n"));
}

using FetchContent = UserProject;

TEST_F(FetchContent, BuildsTheSameProjectWithoutOurTests) {
  // A repository of the files as they are now, whether or not git knows them.
  ASSERT_EQ(shell(R"(mkdir 'my repository' && cd 'my repository' &&
      tar c -C "$SOURCE" --exclude=./.git --exclude=./build --exclude-tag-all=CMakeCache.txt . | tar x &&
      unset $(git rev-parse --local-env-vars) &&
      export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 &&
      git init -q -b main && git add . 2>/dev/null &&
      git -c user.name=test -c user.email=test@example.com commit -q -m All)"),
            printed(""));
  // As little to compile as can be.
  std::string options = R"(-G Ninja -DCCSCRIPT_URL="file://$PWD/my repository" )"
                        "-DCMAKE_CXX_FLAGS=-w -DCCS_JIT=OFF -DCCS_PLAIN_DISPATCH=ON";
  for (const char* package : {"GTest", "rapidcheck", "Lua", "benchmark"}) {
    options += fmt::format(" -DCMAKE_DISABLE_FIND_PACKAGE_{}=ON", package);
  }
  ASSERT_THAT(configure(options), says("Build files have been written"));
  EXPECT_THAT(shell("ninja -C 'my build' -t commands game"),
              says("ccscript-build/bin/ccs\" compile"));
  EXPECT_THAT(shell("ninja -C 'my build' -t commands all").out, Not(HasSubstr("agsccscript")));
  // Building that command as well would double the time.
  check_the_game(R"(-DCCS_HOST_COMPILER="$COMMANDS/ccs")");
  EXPECT_THAT(
      shell("ls 'my build/_deps/ccscript-build'"),
      AllOf(says("runtime"), Not(says("tests")), Not(says("examples")), Not(says("bench"))));
}

}  // namespace
}  // namespace ccs::test
