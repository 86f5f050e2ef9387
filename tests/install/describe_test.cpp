// The man pages and completions, as groff and the shells read them.
#include <fmt/core.h>

#include <functional>
#include <map>
#include <sstream>

#include "tests/install/install_test.h"
#include "tools/cli/describe/description.h"

namespace ccs::test {
namespace {

constexpr const char* kAwkwardText = R"(.it's "a" \fB [b]: `c` $(touch x) ~^ --d\)";

class Awkward : public tools::Command {
 public:
  void declare(CLI::App& app) override {
    tools::add_choice(app, "--pick", {"it's", "$(x)"}, pick_, kAwkwardText);
  }
  tools::ExitStatus run(tools::Console& /*console*/) override { return {}; }

 private:
  std::string pick_;
};

class Descriptions : public InstallTest {
 protected:
  Descriptions() {
    install();
    const tools::CommandInfo command{"go", kAwkwardText, tools::make_command<Awkward>,
                                     kAwkwardText};
    const tools::Description description({"odd", "Odd.", nullptr}, {&command, 1});
    const CLI::App& odd = *description.app;
    write("my ccs/share/man/man1/odd.1", tools::man_page(odd));
    write("my ccs/share/bash-completion/completions/odd", tools::bash_completion(odd));
    write("my ccs/share/zsh/site-functions/_odd", tools::zsh_completion(odd));
    write("my ccs/share/fish/vendor_completions.d/odd.fish", tools::fish_completion(odd));
  }

  Ended man(const std::string& name) const {
    return shell(
        fmt::format("groff -man -ww -Tutf8 -P-cbou -rLL=200n 'my ccs/share/man/man1/{}.1'", name));
  }

  // What bash would offer at the end of these words, or where it would look for more.
  std::string in_bash(const std::string& words) const {
    write("complete.sh", fmt::format(R"(compopt() {{ echo -n "$2"; }}
      COMP_WORDS=({}) && COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
      . "my ccs/share/bash-completion/completions/$COMP_WORDS"
      "_$COMP_WORDS" && echo -n "${{COMPREPLY[*]}}")",
                                     words));
    return shell("bash complete.sh 2>&1").out;
  }

  // zsh completes only at a terminal, so another zsh types at one.
  std::string in_zsh(const std::string& line) const {
    write("line", line);
    write(".zshrc", R"(fpath=("$PWD/my ccs/share/zsh/site-functions" $fpath)
      autoload -U compinit && compinit -u -D
      COLUMNS=200
      finish() { zle complete-word; zle -R; print "<$BUFFER>"; exit }
      zle -N finish && bindkey '^I' finish && print ready)");
    write("type.zsh", R"sh(zmodload zsh/zpty
      zpty inner TERM=vt100 ZDOTDIR=. zsh -d -i
      zpty -r inner text '*ready*' && zpty -w -n inner "$(<line)"$'\t'
      zpty -r inner)sh");
    return shell("zsh -f type.zsh 2>&1").out;
  }

  Ended in_fish(const std::string& line) const {
    write("line", line);
    return shell(R"(HOME=$PWD fish -c '
      for file in my\ ccs/share/fish/*/*; source $file; end; complete -C (cat line)')");
  }

  // Calls `check` with each option that --help lists, and with the command that has it.
  void for_each_option(const std::function<void(std::string, std::string)>& check) const {
    std::istringstream calls(
        "ccs\nagscc\nccs-player\n" +
        shell(R"(ccs --help | sed -n 's/^  \([a-z][a-z]*\) .*/ccs \1/p')").out);
    int count = 0;
    for (std::string call; std::getline(calls, call);) {
      std::istringstream options(
          shell(call + R"( --help | sed -n 's/^  \(-[^ ]*\).*/\1/p' | tr , ' ')").out);
      for (std::string option; options >> option; ++count) check(call, option);
    }
    EXPECT_GT(count, 200);
  }
};

TEST_F(Descriptions, TheManPagesHaveEveryCommandAndOption) {
  if (!has("groff")) GTEST_SKIP() << "groff is not installed";
  std::map<std::string, Ended> pages;
  for (const char* name : {"ccs", "agscc", "ccs-player"}) pages[name] = man(name);
  for_each_option([&](const std::string& call, const std::string& option) {
    EXPECT_THAT(pages.at(call.substr(0, call.find(' '))),
                testing::AllOf(says(call + " [OPTIONS]"), says(' ' + option)));
  });
  EXPECT_THAT(man("odd"),
              testing::AllOf(says(fmt::format("   {}\n", kAwkwardText)), says("--pick it's|$(x)")));
}

TEST_F(Descriptions, BashCompletes) {
  std::map<std::string, std::string> offered;
  for_each_option([&](const std::string& call, const std::string& option) {
    if (!offered.contains(call)) offered[call] = ' ' + in_bash(call + " -") + ' ';
    EXPECT_THAT(offered[call], testing::HasSubstr(' ' + option + ' ')) << call;
  });
  EXPECT_EQ(in_bash("ccs r"), "run repl");
  EXPECT_EQ(in_bash("ccs run a.asc --eng"), "--engine");
  EXPECT_EQ(in_bash("ccs compile --eng"), "");
  EXPECT_EQ(in_bash("ccs run --ags ''"), "3 4");
  EXPECT_EQ(in_bash("ccs run --ags ="), "3 4");
  EXPECT_EQ(in_bash("ccs run --engine = j"), "jit");
  EXPECT_EQ(in_bash("ccs run --seed ''"), "");
  EXPECT_EQ(in_bash("ccs run --strip ''"), "default");
  EXPECT_EQ(in_bash("ccs run --files ''"), "dirnames");
  EXPECT_EQ(in_bash("agscc ''"), "default");
  EXPECT_EQ(in_bash("odd go --pick ''"), "it's $(x)");
}

TEST_F(Descriptions, ZshCompletes) {
  if (!has("zsh")) GTEST_SKIP() << "zsh is not installed";
  write("game.asc", "");
  EXPECT_THAT(in_zsh("ccs comp"), testing::HasSubstr("<ccs compile >"));
  EXPECT_THAT(in_zsh("ccs run --engine=j"), testing::HasSubstr("<ccs run --engine=jit >"));
  EXPECT_THAT(in_zsh("ccs run --strip ga"), testing::HasSubstr("<ccs run --strip game.asc >"));
  EXPECT_THAT(in_zsh("agscc --tell"), testing::HasSubstr("<agscc --tell-api-versions >"));
  EXPECT_THAT(in_zsh("odd go --"), testing::HasSubstr(kAwkwardText));
}

TEST_F(Descriptions, FishCompletes) {
  if (!has("fish")) GTEST_SKIP() << "fish is not installed";
  write("game.asc", "");
  EXPECT_EQ(in_fish("ccs compi"), printed("compile\tCompile one script to an object file\n"));
  EXPECT_THAT(in_fish("ccs run --engine j"), says("jit\t"));
  EXPECT_THAT(in_fish("ccs run --strip ga"), says("game.asc"));
  EXPECT_THAT(in_fish("odd go --pi"), says(fmt::format("--pick\t{}\n", kAwkwardText)));
  EXPECT_THAT(in_fish("odd go --pick "), testing::AllOf(says("it's\t"), says("$(x)\t")));
}

}  // namespace
}  // namespace ccs::test
